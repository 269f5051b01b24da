<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology|Labeling" labelsEnabled="1">
  <renderer-v2 type="graduatedSymbol" attr="floor(log10(&quot;level&quot;) + 0.001)" graduatedMethod="GraduatedColor">
    <ranges>
      <range lower="-99" upper="-7.5" symbol="0" label="1e-8 a year" render="true"/>
      <range lower="-7.5" upper="-6.5" symbol="1" label="1e-7 a year" render="true"/>
      <range lower="-6.5" upper="-5.5" symbol="2" label="1e-6 a year" render="true"/>
      <range lower="-5.5" upper="-4.5" symbol="3" label="1e-5 a year" render="true"/>
      <range lower="-4.5" upper="99" symbol="4" label="1e-4 a year" render="true"/>
    </ranges>
    <symbols>
      <symbol type="fill" name="0" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="153,128,0,255"/>
            <Option name="line_width" type="QString" value="0.3"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="fill" name="1" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="204,122,0,255"/>
            <Option name="line_width" type="QString" value="0.3"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="fill" name="2" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="217,72,1,255"/>
            <Option name="line_width" type="QString" value="0.6"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="fill" name="3" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="165,15,21,255"/>
            <Option name="line_width" type="QString" value="0.6"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="fill" name="4" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="63,0,16,255"/>
            <Option name="line_width" type="QString" value="0.3"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <labeling type="simple">
    <settings>
      <text-style fieldName="label" isExpression="0" fontWeight="50" fontSize="9" fontSizeUnit="Point" textColor="30,30,30,255" textOpacity="1">
        <text-buffer bufferDraw="1" bufferSize="0.8" bufferSizeUnits="MM" bufferColor="255,255,255,255" bufferOpacity="0.9"/>
      </text-style>
      <!-- 2 is along the outline, and 1 is on it. -->
      <placement placement="2" placementFlags="1" layerType="PolygonGeometry" repeatDistance="120" repeatDistanceUnits="MM"/>
      <rendering drawLabels="1" obstacle="0" labelPerPart="1" minFeatureSize="8"/>
    </settings>
  </labeling>
  <layerGeometryType>2</layerGeometryType>
</qgis>
