"""The live viewshed: a map tool that redraws the viewshed as the observer is dragged."""
