<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.8" alphaBand="-1" classificationMin="1e-8" classificationMax="1e-4">
      <rastershader>
        <colorrampshader colorRampType="DISCRETE" classificationMode="1" clip="0">
          <item value="1e-8" label="under 1e-8 a year" color="#ffffff" alpha="0"/>
          <item value="1e-7" label="1e-8 to 1e-7" color="#ffffb2" alpha="255"/>
          <item value="1e-6" label="1e-7 to 1e-6" color="#fecc5c" alpha="255"/>
          <item value="1e-5" label="1e-6 to 1e-5" color="#fd8d3c" alpha="255"/>
          <item value="1e-4" label="1e-5 to 1e-4" color="#e31a1c" alpha="255"/>
          <item value="inf" label="over 1e-4" color="#800026" alpha="255"/>
          <rampLegendSettings useContinuousLegend="0"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
