<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.8" alphaBand="-1" classificationMin="{decade0}" classificationMax="{decade3}">
      <rastershader>
        <colorrampshader colorRampType="DISCRETE" classificationMode="1" clip="0">
          <item value="{decade0}" label="under {decade0} a year" color="#ffffff" alpha="0"/>
          <item value="{decade1}" label="{decade0} to {decade1}" color="#dadaeb" alpha="255"/>
          <item value="{decade2}" label="{decade1} to {decade2}" color="#9e9ac8" alpha="255"/>
          <item value="{decade3}" label="{decade2} to {decade3}" color="#6a51a3" alpha="255"/>
          <item value="inf" label="{decade3} to {decade4}" color="#3f007d" alpha="255"/>
          <rampLegendSettings useContinuousLegend="0"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
