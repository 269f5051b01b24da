<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="paletted" band="1" opacity="1" alphaBand="-1">
      <colorPalette>
        <paletteEntry value="1" label="Seen" color="#ffc61e" alpha="200"/>
        <paletteEntry value="0" label="Hidden" color="#1d2b53" alpha="90"/>
      </colorPalette>
    </rasterrenderer>
  </pipe>
</qgis>
