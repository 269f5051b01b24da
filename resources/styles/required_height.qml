<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.75" alphaBand="-1" classificationMin="0" classificationMax="500">
      <rastershader>
        <colorrampshader colorRampType="DISCRETE" classificationMode="1" clip="0" minimumValue="0" maximumValue="500">
          <item value="0" label="0 m: the ground is seen" color="#fde725" alpha="255"/>
          <item value="2" label="up to 2 m" color="#addc30" alpha="255"/>
          <item value="10" label="2 to 10 m" color="#60ca60" alpha="255"/>
          <item value="25" label="10 to 25 m" color="#2ab07f" alpha="255"/>
          <item value="50" label="25 to 50 m" color="#20938c" alpha="255"/>
          <item value="100" label="50 to 100 m" color="#2a768e" alpha="255"/>
          <item value="200" label="100 to 200 m" color="#38588c" alpha="255"/>
          <item value="500" label="200 to 500 m" color="#463480" alpha="255"/>
          <item value="inf" label="over 500 m" color="#460b5e" alpha="255"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
