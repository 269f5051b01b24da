<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.9" alphaBand="-1" classificationMin="0" classificationMax="{stop4}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="0" maximumValue="{stop4}">
          <item value="0" label="0" color="#fde0dd" alpha="0"/>
          <item value="0.001" label="0.001" color="#fde0dd" alpha="255"/>
          <item value="{stop1}" label="{stop1}" color="#f768a1" alpha="255"/>
          <item value="{stop2}" label="{stop2}" color="#ae017e" alpha="255"/>
          <item value="{stop4}" label="{stop4}" color="#49006a" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
