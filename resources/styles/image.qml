<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Temporal">
  {times}
  <pipe>
    <rasterrenderer type="{picture}" opacity="1" alphaBand="{alpha}" grayBand="1" gradient="BlackToWhite" redBand="{red}" greenBand="{green}" blueBand="{blue}">
      <contrastEnhancement><minValue>{stop0}</minValue><maxValue>{stop4}</maxValue><algorithm>StretchToMinimumMaximum</algorithm></contrastEnhancement>
      <redContrastEnhancement><minValue>{stop0}</minValue><maxValue>{stop4}</maxValue><algorithm>StretchToMinimumMaximum</algorithm></redContrastEnhancement>
      <greenContrastEnhancement><minValue>{stop0}</minValue><maxValue>{stop4}</maxValue><algorithm>StretchToMinimumMaximum</algorithm></greenContrastEnhancement>
      <blueContrastEnhancement><minValue>{stop0}</minValue><maxValue>{stop4}</maxValue><algorithm>StretchToMinimumMaximum</algorithm></blueContrastEnhancement>
    </rasterrenderer>
  </pipe>
</qgis>
