<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.8" alphaBand="-1" classificationMin="0" classificationMax="{stop4}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="0" maximumValue="{stop4}">
          <item value="0" label="0" color="#ffe97f" alpha="0"/>
          <item value="1e-06" label="1e-06" color="#ffe97f" alpha="255"/>
          <item value="{stop1}" label="{stop1}" color="#fdb92e" alpha="255"/>
          <item value="{stop2}" label="{stop2}" color="#ed6a3c" alpha="255"/>
          <item value="{stop3}" label="{stop3}" color="#b52f74" alpha="255"/>
          <item value="{stop4}" label="{stop4}" color="#4c1285" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
