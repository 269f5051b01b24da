<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<!-- Written by Terracast -->
<qgis version="3.40" styleCategories="Symbology">
  <renderer-v2 type="graduatedSymbol" attr="log10(max(coalesce(&quot;risk&quot;, 0), 1e-20))" graduatedMethod="GraduatedColor">
    <ranges>
      <range lower="-99" upper="-8" symbol="0" label="under 1e-8 a year, or off the grid" render="true"/>
      <range lower="-8" upper="-7" symbol="1" label="1e-8 to 1e-7" render="true"/>
      <range lower="-7" upper="-6" symbol="2" label="1e-7 to 1e-6" render="true"/>
      <range lower="-6" upper="-5" symbol="3" label="1e-6 to 1e-5" render="true"/>
      <range lower="-5" upper="-4" symbol="4" label="1e-5 to 1e-4" render="true"/>
      <range lower="-4" upper="99" symbol="5" label="over 1e-4" render="true"/>
    </ranges>
    <symbols>
      <symbol type="marker" name="0" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="size" type="QString" value="3"/>
            <Option name="color" type="QString" value="255,255,255,255"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="marker" name="1" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="size" type="QString" value="3"/>
            <Option name="color" type="QString" value="255,255,178,255"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="marker" name="2" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="size" type="QString" value="3"/>
            <Option name="color" type="QString" value="254,204,92,255"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="marker" name="3" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="size" type="QString" value="3"/>
            <Option name="color" type="QString" value="253,141,60,255"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="marker" name="4" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="size" type="QString" value="3"/>
            <Option name="color" type="QString" value="227,26,28,255"/>
          </Option>
        </layer>
      </symbol>
      <symbol type="marker" name="5" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="size" type="QString" value="3"/>
            <Option name="color" type="QString" value="128,0,38,255"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <layerGeometryType>0</layerGeometryType>
</qgis>
