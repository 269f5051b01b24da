<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Temporal">
  {times}
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" alphaBand="-1" classificationMin="0" classificationMax="{stop4}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="0" maximumValue="{stop4}">
          <item value="0" label="0" color="#2c7bb6" alpha="0"/>
          <item value="0.001" label="1" color="#2c7bb6" alpha="255"/>
          <item value="{stop1}" label="{stop1}" color="#1a9850" alpha="255"/>
          <item value="{stop2}" label="{stop2}" color="#fdae61" alpha="255"/>
          <item value="{stop3}" label="{stop3}" color="#d7191c" alpha="255"/>
          <item value="{stop4}" label="{stop4}" color="#7b3294" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
