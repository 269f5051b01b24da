<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Temporal">
  <!-- QGIS compares a GeoPackage's plain fields as text, and would then show the last frame too. -->
  <temporal enabled="1" mode="4" startExpression="&quot;start&quot;" endExpression="to_datetime(&quot;end&quot;)" limitMode="0" accumulate="0"/>
  <renderer-v2 type="singleSymbol">
    <symbols>
      <symbol type="marker" name="0" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="size" type="QString" value="1.5"/>
            <Option name="color" type="QString" value="44,123,182,255"/>
            <Option name="outline_color" type="QString" value="255,255,255,255"/>
            <Option name="outline_width" type="QString" value="0.1"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="fillColor" type="Map">
                  <Option name="active" type="bool" value="true"/>
                  <Option name="expression" type="QString" value="color_hsv(to_int(ascii(&quot;species&quot;) * 47 + length(&quot;species&quot;) * 101) % 360, 90, 70)"/>
                  <Option name="type" type="int" value="3"/>
                </Option>
              </Option>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <layerGeometryType>0</layerGeometryType>
</qgis>
