<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.9" alphaBand="-1" classificationMin="0" classificationMax="{stop4}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="0" maximumValue="{stop4}">
          <item value="0" label="0" color="#c7e9b4" alpha="0"/>
          <item value="0.01" label="0.01" color="#c7e9b4" alpha="255"/>
          <item value="{stop1}" label="{stop1}" color="#7fcdbb" alpha="255"/>
          <item value="{stop2}" label="{stop2}" color="#1d91c0" alpha="255"/>
          <item value="{stop3}" label="{stop3}" color="#253494" alpha="255"/>
          <item value="{stop4}" label="{stop4}" color="#081d58" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
