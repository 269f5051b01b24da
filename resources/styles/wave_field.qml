<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Temporal">
  {times}
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" alphaBand="-1" classificationMin="{half0}" classificationMax="{half6}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="{half0}" maximumValue="{half6}">
          <item value="{half0}" label="{half0} {unit}" color="#10132b" alpha="255"/>
          <item value="{half1}" label="{half1} {unit}" color="#2c1a5e" alpha="255"/>
          <item value="{half2}" label="{half2} {unit}" color="#5b167e" alpha="255"/>
          <item value="{half3}" label="{half3} {unit}" color="#932667" alpha="255"/>
          <item value="{half4}" label="{half4} {unit}" color="#dd513a" alpha="255"/>
          <item value="{half5}" label="{half5} {unit}" color="#fca50a" alpha="255"/>
          <item value="{half6}" label="{half6} {unit}" color="#fcffa4" alpha="255"/>
          <rampLegendSettings useContinuousLegend="0" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
