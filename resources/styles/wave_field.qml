<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Temporal">
  {times}
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" alphaBand="-1" classificationMin="{level0}" classificationMax="{level6}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="{level0}" maximumValue="{level6}">
          <item value="{level0}" label="{level0} {unit}" color="#10132b" alpha="255"/>
          <item value="{level1}" label="{level1} {unit}" color="#2c1a5e" alpha="255"/>
          <item value="{level2}" label="{level2} {unit}" color="#5b167e" alpha="255"/>
          <item value="{level3}" label="{level3} {unit}" color="#932667" alpha="255"/>
          <item value="{level4}" label="{level4} {unit}" color="#dd513a" alpha="255"/>
          <item value="{level5}" label="{level5} {unit}" color="#fca50a" alpha="255"/>
          <item value="{level6}" label="{level6} {unit}" color="#fcffa4" alpha="255"/>
          <rampLegendSettings useContinuousLegend="0" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
