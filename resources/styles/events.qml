<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Temporal">
  <!-- QGIS compares a GeoPackage's plain fields as text, and would then show the last frame too. -->
  <temporal enabled="1" mode="4" startExpression="&quot;start&quot;" endExpression="to_datetime(&quot;end&quot;)" limitMode="0" accumulate="0"/>
  <renderer-v2 type="categorizedSymbol" attr="event">
    <categories>
      <category value="split" type="string" label="Split" symbol="0" render="true"/>
      <category value="merge" type="string" label="Merge" symbol="1" render="true"/>
    </categories>
    <symbols>
      <symbol type="marker" name="0" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" type="QString" value="triangle"/>
            <Option name="size" type="QString" value="3"/>
            <Option name="color" type="QString" value="230,97,1,255"/>
            <Option name="outline_color" type="QString" value="255,255,255,255"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="marker" name="1" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" type="QString" value="diamond"/>
            <Option name="size" type="QString" value="3"/>
            <Option name="color" type="QString" value="94,60,153,255"/>
            <Option name="outline_color" type="QString" value="255,255,255,255"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <layerGeometryType>0</layerGeometryType>
</qgis>
