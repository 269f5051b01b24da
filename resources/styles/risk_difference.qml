<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.8" alphaBand="-1" classificationMin="-1e-5" classificationMax="1e-5">
      <rastershader>
        <colorrampshader colorRampType="DISCRETE" classificationMode="1" clip="0">
          <item value="-1e-5" label="falls by over 1e-5 a year" color="#053061" alpha="255"/>
          <item value="-1e-6" label="falls by 1e-6 to 1e-5" color="#2166ac" alpha="255"/>
          <item value="-1e-7" label="falls by 1e-7 to 1e-6" color="#67a9cf" alpha="255"/>
          <item value="-1e-8" label="falls by 1e-8 to 1e-7" color="#d1e5f0" alpha="255"/>
          <item value="1e-8" label="changes by under 1e-8" color="#ffffff" alpha="0"/>
          <item value="1e-7" label="rises by 1e-8 to 1e-7" color="#fddbc7" alpha="255"/>
          <item value="1e-6" label="rises by 1e-7 to 1e-6" color="#ef8a62" alpha="255"/>
          <item value="1e-5" label="rises by 1e-6 to 1e-5" color="#b2182b" alpha="255"/>
          <item value="inf" label="rises by over 1e-5" color="#67001f" alpha="255"/>
          <rampLegendSettings useContinuousLegend="0"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
