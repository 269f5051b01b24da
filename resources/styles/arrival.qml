<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.9" alphaBand="-1" classificationMin="{stop0}" classificationMax="{stop4}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="{stop0}" maximumValue="{stop4}">
          <item value="{stop0}" label="{stop0}" color="#440154" alpha="255"/>
          <item value="{stop1}" label="{stop1}" color="#3b528b" alpha="255"/>
          <item value="{stop2}" label="{stop2}" color="#21918c" alpha="255"/>
          <item value="{stop3}" label="{stop3}" color="#5ec962" alpha="255"/>
          <item value="{stop4}" label="{stop4}" color="#fde725" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
