<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.8" alphaBand="-1" classificationMin="0" classificationMax="{stop4}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="0" maximumValue="{stop4}">
          <item value="0" label="0" color="#c7f0e0" alpha="0"/>
          <item value="1e-06" label="1e-06" color="#c7f0e0" alpha="255"/>
          <item value="{stop1}" label="{stop1}" color="#6fcdc0" alpha="255"/>
          <item value="{stop2}" label="{stop2}" color="#2c9fc1" alpha="255"/>
          <item value="{stop3}" label="{stop3}" color="#2463ab" alpha="255"/>
          <item value="{stop4}" label="{stop4}" color="#14246b" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
