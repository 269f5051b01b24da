<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="paletted" band="1" opacity="0.9" alphaBand="-1">
      <colorPalette>
        <paletteEntry value="1" label="Hit" color="#009e73" alpha="255"/>
        <paletteEntry value="2" label="Miss: observed only" color="#d55e00" alpha="255"/>
        <paletteEntry value="3" label="False alarm: simulated only" color="#56b4e9" alpha="255"/>
      </colorPalette>
    </rasterrenderer>
  </pipe>
</qgis>
