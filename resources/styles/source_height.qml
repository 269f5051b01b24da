<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.75" alphaBand="-1" classificationMin="0" classificationMax="500">
      <rastershader>
        <colorrampshader colorRampType="DISCRETE" classificationMode="1" clip="0" minimumValue="0" maximumValue="500">
          <item value="0" label="0 m: seen to its foot" color="#f0f921" alpha="255"/>
          <item value="2" label="up to 2 m" color="#fdc527" alpha="255"/>
          <item value="10" label="2 to 10 m" color="#f9973f" alpha="255"/>
          <item value="25" label="10 to 25 m" color="#e76f5a" alpha="255"/>
          <item value="50" label="25 to 50 m" color="#ce4b75" alpha="255"/>
          <item value="100" label="50 to 100 m" color="#ae2892" alpha="255"/>
          <item value="200" label="100 to 200 m" color="#8606a6" alpha="255"/>
          <item value="500" label="200 to 500 m" color="#5601a4" alpha="255"/>
          <item value="inf" label="over 500 m" color="#20068f" alpha="255"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
