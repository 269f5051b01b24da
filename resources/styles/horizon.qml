<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" alphaBand="-1" classificationMin="-10" classificationMax="60">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="-10" maximumValue="60">
          <item value="-10" label="-10° or less" color="#2166ac" alpha="255"/>
          <item value="-3" label="-3°" color="#92c5de" alpha="255"/>
          <item value="0" label="0°" color="#f7f7f7" alpha="255"/>
          <item value="10" label="10°" color="#fdb863" alpha="255"/>
          <item value="25" label="25°" color="#d6604d" alpha="255"/>
          <item value="60" label="60° or more" color="#67001f" alpha="255"/>
          <rampLegendSettings useContinuousLegend="0"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
