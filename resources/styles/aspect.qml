<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <pipe>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" alphaBand="-1" classificationMin="0" classificationMax="360">
      <rastershader>
        <colorrampshader colorRampType="DISCRETE" classificationMode="1" clip="0" minimumValue="0" maximumValue="360">
          <item value="22.5" label="North" color="#3b5bb5" alpha="255"/>
          <item value="67.5" label="North-east" color="#3f9ec2" alpha="255"/>
          <item value="112.5" label="East" color="#57b87a" alpha="255"/>
          <item value="157.5" label="South-east" color="#c3cc4a" alpha="255"/>
          <item value="202.5" label="South" color="#f7c531" alpha="255"/>
          <item value="247.5" label="South-west" color="#ef8033" alpha="255"/>
          <item value="292.5" label="West" color="#cf4a63" alpha="255"/>
          <item value="337.5" label="North-west" color="#8a4fb0" alpha="255"/>
          <item value="inf" label="North" color="#3b5bb5" alpha="255"/>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
  </pipe>
</qgis>
