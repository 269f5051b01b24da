<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" alphaBand="-1" classificationMin="300" classificationMax="6500">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="300" maximumValue="6500">
          <item value="300" label="300" color="#f6e8c3" alpha="255"/>
          <item value="1000" label="1000" color="#dfc27d" alpha="255"/>
          <item value="1470" label="1470" color="#d8b365" alpha="255"/>
          <item value="1480" label="1480" color="#74add1" alpha="255"/>
          <item value="1500" label="1500" color="#74add1" alpha="255"/>
          <item value="1510" label="1510" color="#d8b365" alpha="255"/>
          <item value="2500" label="2500" color="#a6835a" alpha="255"/>
          <item value="3500" label="3500" color="#8c8c8c" alpha="255"/>
          <item value="6500" label="6500" color="#404040" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" m/s"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
