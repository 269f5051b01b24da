<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" alphaBand="-1" classificationMin="0" classificationMax="90">
      <rastershader>
        <colorrampshader colorRampType="DISCRETE" classificationMode="1" clip="0" minimumValue="0" maximumValue="90">
          <item value="2" label="up to 2°" color="#ffffe5" alpha="255"/>
          <item value="5" label="2 to 5°" color="#fff3b0" alpha="255"/>
          <item value="10" label="5 to 10°" color="#fed976" alpha="255"/>
          <item value="20" label="10 to 20°" color="#feb24c" alpha="255"/>
          <item value="30" label="20 to 30°" color="#fd8d3c" alpha="255"/>
          <item value="45" label="30 to 45°" color="#e31a1c" alpha="255"/>
          <item value="inf" label="over 45°" color="#800026" alpha="255"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
