<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Temporal">
  <!-- QGIS compares a GeoPackage's plain fields as text, and would then show the last frame too. -->
  <temporal enabled="1" mode="4" startExpression="&quot;start&quot;" endExpression="to_datetime(&quot;end&quot;)" limitMode="0" accumulate="0"/>
  <renderer-v2 type="singleSymbol">
    <symbols>
      <symbol type="fill" name="0" alpha="0.5">
        <layer class="SimpleFill" enabled="1">
          <Option type="Map">
            <Option name="color" type="QString" value="44,123,182,255"/>
            <Option name="outline_color" type="QString" value="35,35,35,255"/>
            <Option name="outline_width" type="QString" value="0.15"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="fillColor" type="Map">
                  <Option name="active" type="bool" value="true"/>
                  <Option name="expression" type="QString" value="if(&quot;track&quot; = 0, '#999999', color_hsv((&quot;track&quot; * 137) % 360, 90, 80))"/>
                  <Option name="type" type="int" value="3"/>
                </Option>
              </Option>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <layerGeometryType>2</layerGeometryType>
</qgis>
