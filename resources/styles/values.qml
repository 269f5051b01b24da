<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Temporal">
  {times}
  <pipe>
    <rasterrenderer type="{renderer}" band="1" redBand="{red}" greenBand="{green}" blueBand="{blue}" opacity="1" alphaBand="-1" classificationMin="{shown0}" classificationMax="{shown4}">
      <colorPalette>{classes}</colorPalette>
      <redContrastEnhancement><minValue>{stop0}</minValue><maxValue>{stop4}</maxValue><algorithm>StretchToMinimumMaximum</algorithm></redContrastEnhancement>
      <greenContrastEnhancement><minValue>{stop0}</minValue><maxValue>{stop4}</maxValue><algorithm>StretchToMinimumMaximum</algorithm></greenContrastEnhancement>
      <blueContrastEnhancement><minValue>{stop0}</minValue><maxValue>{stop4}</maxValue><algorithm>StretchToMinimumMaximum</algorithm></blueContrastEnhancement>
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="{shown0}" maximumValue="{shown4}">
          <item value="{shown0}" label="{shown0}" color="#440154" alpha="255"/>
          <item value="{shown1}" label="{shown1}" color="#3b528b" alpha="255"/>
          <item value="{shown2}" label="{shown2}" color="#21918c" alpha="255"/>
          <item value="{shown3}" label="{shown3}" color="#5ec962" alpha="255"/>
          <item value="{shown4}" label="{shown4}" color="#fde725" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
