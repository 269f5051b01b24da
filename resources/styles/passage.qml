<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" alphaBand="-1" classificationMin="0" classificationMax="{decade4}">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="0" maximumValue="{decade4}">
          <item value="0" label="0" color="#fff5b1" alpha="0"/>
          <item value="{decade0}" label="{decade0} {unit}" color="#fff5b1" alpha="160"/>
          <item value="{decade1}" label="{decade1} {unit}" color="#fee08b" alpha="220"/>
          <item value="{decade2}" label="{decade2} {unit}" color="#fdae61" alpha="255"/>
          <item value="{decade3}" label="{decade3} {unit}" color="#d7301f" alpha="255"/>
          <item value="{decade4}" label="{decade4} {unit}" color="#67000d" alpha="255"/>
          <rampLegendSettings useContinuousLegend="0" orientation="2" direction="0" suffix=" {unit}"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
