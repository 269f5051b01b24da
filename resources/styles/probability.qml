<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.9" alphaBand="-1" classificationMin="0" classificationMax="1">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="0" maximumValue="1">
          <item value="0" label="0" color="#fff5b1" alpha="0"/>
          <item value="0.00001" label="0.00001" color="#fff5b1" alpha="255"/>
          <item value="0.25" label="0.25" color="#fdbb84" alpha="255"/>
          <item value="0.5" label="0.5" color="#ef6548" alpha="255"/>
          <item value="1" label="1" color="#7f0000" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=""/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
