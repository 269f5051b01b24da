<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Temporal">
  {times}
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="{band}" opacity="1" alphaBand="-1" classificationMin="{stop0}" classificationMax="{stop4}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="{stop0}" maximumValue="{stop4}">
          <item value="{stop0}" label="{stop0}" color="#0b0724" alpha="255"/>
          <item value="{stop1}" label="{stop1}" color="#57106e" alpha="255"/>
          <item value="{stop2}" label="{stop2}" color="#bc3754" alpha="255"/>
          <item value="{stop3}" label="{stop3}" color="#f98e09" alpha="255"/>
          <item value="{stop4}" label="{stop4}" color="#fcffa4" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
