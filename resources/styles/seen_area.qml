<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.8" alphaBand="-1" classificationMin="{stop0}" classificationMax="{stop4}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="{stop0}" maximumValue="{stop4}">
          <item value="{stop0}" label="{stop0}" color="#1b0c41" alpha="255"/>
          <item value="{stop1}" label="{stop1}" color="#9c2e7f" alpha="255"/>
          <item value="{stop2}" label="{stop2}" color="#f1605d" alpha="255"/>
          <item value="{stop3}" label="{stop3}" color="#feb078" alpha="255"/>
          <item value="{stop4}" label="{stop4}" color="#fcfdbf" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" km²"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
