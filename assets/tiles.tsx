<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.10" name="tiles" tilewidth="32" tileheight="32" tilecount="1408" columns="32">
 <image source="tiles.png" width="1024" height="1408" />
 <tile id="3">
  <properties>
   <property name="solid" value="water" />
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="11">
  <animation>
   <frame tileid="11" duration="240" />
   <frame tileid="928" duration="240" />
   <frame tileid="929" duration="240" />
   <frame tileid="930" duration="240" />
  </animation>
 </tile>
 <tile id="12">
  <animation>
   <frame tileid="12" duration="240" />
   <frame tileid="931" duration="240" />
   <frame tileid="932" duration="240" />
   <frame tileid="933" duration="240" />
  </animation>
 </tile>
 <tile id="18">
  <animation>
   <frame tileid="18" duration="240" />
   <frame tileid="928" duration="240" />
   <frame tileid="929" duration="240" />
   <frame tileid="930" duration="240" />
  </animation>
 </tile>
 <tile id="19">
  <animation>
   <frame tileid="19" duration="240" />
   <frame tileid="931" duration="240" />
   <frame tileid="932" duration="240" />
   <frame tileid="933" duration="240" />
  </animation>
 </tile>
 <tile id="23">
  <animation>
   <frame tileid="23" duration="240" />
   <frame tileid="928" duration="240" />
   <frame tileid="929" duration="240" />
   <frame tileid="930" duration="240" />
  </animation>
 </tile>
 <tile id="24">
  <animation>
   <frame tileid="24" duration="240" />
   <frame tileid="931" duration="240" />
   <frame tileid="932" duration="240" />
   <frame tileid="933" duration="240" />
  </animation>
 </tile>
 <tile id="28">
  <animation>
   <frame tileid="28" duration="240" />
   <frame tileid="928" duration="240" />
   <frame tileid="929" duration="240" />
   <frame tileid="930" duration="240" />
  </animation>
 </tile>
 <tile id="29">
  <animation>
   <frame tileid="29" duration="240" />
   <frame tileid="931" duration="240" />
   <frame tileid="932" duration="240" />
   <frame tileid="933" duration="240" />
  </animation>
 </tile>
 <tile id="32">
  <properties>
   <property name="stands" type="int" value="6" />
  </properties>
  <animation>
   <frame tileid="32" duration="160" />
   <frame tileid="942" duration="160" />
   <frame tileid="943" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
  </animation>
 </tile>
 <tile id="33">
  <animation>
   <frame tileid="33" duration="160" />
   <frame tileid="945" duration="160" />
   <frame tileid="946" duration="160" />
   <frame tileid="947" duration="160" />
   <frame tileid="948" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
  </animation>
 </tile>
 <tile id="34">
  <animation>
   <frame tileid="34" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="949" duration="160" />
   <frame tileid="950" duration="160" />
   <frame tileid="951" duration="160" />
   <frame tileid="952" duration="160" />
   <frame tileid="953" duration="160" />
  </animation>
 </tile>
 <tile id="35">
  <animation>
   <frame tileid="35" duration="160" />
   <frame tileid="954" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="955" duration="160" />
   <frame tileid="956" duration="160" />
  </animation>
 </tile>
 <tile id="36">
  <properties>
   <property name="stands" type="int" value="6" />
  </properties>
  <animation>
   <frame tileid="36" duration="160" />
   <frame tileid="957" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
  </animation>
 </tile>
 <tile id="43">
  <animation>
   <frame tileid="43" duration="240" />
   <frame tileid="934" duration="240" />
   <frame tileid="935" duration="240" />
   <frame tileid="935" duration="240" />
  </animation>
 </tile>
 <tile id="50">
  <animation>
   <frame tileid="50" duration="240" />
   <frame tileid="936" duration="240" />
   <frame tileid="937" duration="240" />
   <frame tileid="937" duration="240" />
  </animation>
 </tile>
 <tile id="55">
  <animation>
   <frame tileid="55" duration="240" />
   <frame tileid="938" duration="240" />
   <frame tileid="939" duration="240" />
   <frame tileid="939" duration="240" />
  </animation>
 </tile>
 <tile id="60">
  <animation>
   <frame tileid="60" duration="240" />
   <frame tileid="940" duration="240" />
   <frame tileid="941" duration="240" />
   <frame tileid="941" duration="240" />
  </animation>
 </tile>
 <tile id="64">
  <properties>
   <property name="stands" type="int" value="5" />
  </properties>
  <animation>
   <frame tileid="64" duration="160" />
   <frame tileid="958" duration="160" />
   <frame tileid="959" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="960" duration="160" />
   <frame tileid="961" duration="160" />
  </animation>
 </tile>
 <tile id="65">
  <animation>
   <frame tileid="65" duration="160" />
   <frame tileid="962" duration="160" />
   <frame tileid="963" duration="160" />
   <frame tileid="964" duration="160" />
   <frame tileid="965" duration="160" />
   <frame tileid="966" duration="160" />
   <frame tileid="967" duration="160" />
   <frame tileid="968" duration="160" />
  </animation>
 </tile>
 <tile id="66">
  <animation>
   <frame tileid="66" duration="160" />
   <frame tileid="969" duration="160" />
   <frame tileid="970" duration="160" />
   <frame tileid="971" duration="160" />
   <frame tileid="972" duration="160" />
   <frame tileid="973" duration="160" />
   <frame tileid="974" duration="160" />
   <frame tileid="975" duration="160" />
  </animation>
 </tile>
 <tile id="67">
  <animation>
   <frame tileid="67" duration="160" />
   <frame tileid="976" duration="160" />
   <frame tileid="977" duration="160" />
   <frame tileid="978" duration="160" />
   <frame tileid="979" duration="160" />
   <frame tileid="980" duration="160" />
   <frame tileid="981" duration="160" />
   <frame tileid="982" duration="160" />
  </animation>
 </tile>
 <tile id="68">
  <properties>
   <property name="stands" type="int" value="5" />
  </properties>
  <animation>
   <frame tileid="68" duration="160" />
   <frame tileid="983" duration="160" />
   <frame tileid="984" duration="160" />
   <frame tileid="985" duration="160" />
   <frame tileid="986" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
  </animation>
 </tile>
 <tile id="94">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="95">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="96">
  <properties>
   <property name="stands" type="int" value="4" />
  </properties>
  <animation>
   <frame tileid="96" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="987" duration="160" />
   <frame tileid="988" duration="160" />
   <frame tileid="989" duration="160" />
   <frame tileid="990" duration="160" />
   <frame tileid="991" duration="160" />
  </animation>
 </tile>
 <tile id="97">
  <animation>
   <frame tileid="97" duration="160" />
   <frame tileid="992" duration="160" />
   <frame tileid="993" duration="160" />
   <frame tileid="994" duration="160" />
   <frame tileid="995" duration="160" />
   <frame tileid="996" duration="160" />
   <frame tileid="997" duration="160" />
   <frame tileid="998" duration="160" />
  </animation>
 </tile>
 <tile id="98">
  <animation>
   <frame tileid="98" duration="160" />
   <frame tileid="999" duration="160" />
   <frame tileid="1000" duration="160" />
   <frame tileid="1001" duration="160" />
   <frame tileid="1002" duration="160" />
   <frame tileid="1003" duration="160" />
   <frame tileid="1004" duration="160" />
   <frame tileid="1005" duration="160" />
  </animation>
 </tile>
 <tile id="99">
  <animation>
   <frame tileid="99" duration="160" />
   <frame tileid="1006" duration="160" />
   <frame tileid="1007" duration="160" />
   <frame tileid="1008" duration="160" />
   <frame tileid="1009" duration="160" />
   <frame tileid="1010" duration="160" />
   <frame tileid="1011" duration="160" />
   <frame tileid="1012" duration="160" />
  </animation>
 </tile>
 <tile id="100">
  <properties>
   <property name="stands" type="int" value="4" />
  </properties>
  <animation>
   <frame tileid="100" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="1013" duration="160" />
   <frame tileid="1014" duration="160" />
   <frame tileid="1015" duration="160" />
   <frame tileid="1016" duration="160" />
   <frame tileid="1017" duration="160" />
   <frame tileid="957" duration="160" />
  </animation>
 </tile>
 <tile id="101">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="102">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="103">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="104">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="105">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="106">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="107">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="108">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="109">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="110">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="111">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="112">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="113">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="114">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="115">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="116">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="117">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="118">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="119">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="120">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="121">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="122">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="123">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="124">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="125">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="126">
  <objectgroup draworder="index">
   <object id="1" x="4" y="20" width="28" height="10" />
  </objectgroup>
 </tile>
 <tile id="127">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="28" height="10" />
  </objectgroup>
 </tile>
 <tile id="128">
  <properties>
   <property name="stands" type="int" value="3" />
  </properties>
  <animation>
   <frame tileid="128" duration="160" />
   <frame tileid="1018" duration="160" />
   <frame tileid="1019" duration="160" />
   <frame tileid="1020" duration="160" />
   <frame tileid="1021" duration="160" />
   <frame tileid="1022" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
  </animation>
 </tile>
 <tile id="129">
  <animation>
   <frame tileid="129" duration="160" />
   <frame tileid="1023" duration="160" />
   <frame tileid="1024" duration="160" />
   <frame tileid="1025" duration="160" />
   <frame tileid="1026" duration="160" />
   <frame tileid="1027" duration="160" />
   <frame tileid="1028" duration="160" />
   <frame tileid="1029" duration="160" />
  </animation>
 </tile>
 <tile id="130">
  <animation>
   <frame tileid="130" duration="160" />
   <frame tileid="1030" duration="160" />
   <frame tileid="1031" duration="160" />
   <frame tileid="1032" duration="160" />
   <frame tileid="1033" duration="160" />
   <frame tileid="1034" duration="160" />
   <frame tileid="1035" duration="160" />
   <frame tileid="1036" duration="160" />
  </animation>
 </tile>
 <tile id="131">
  <animation>
   <frame tileid="131" duration="160" />
   <frame tileid="1037" duration="160" />
   <frame tileid="1038" duration="160" />
   <frame tileid="1039" duration="160" />
   <frame tileid="1040" duration="160" />
   <frame tileid="1041" duration="160" />
   <frame tileid="1042" duration="160" />
   <frame tileid="1043" duration="160" />
  </animation>
 </tile>
 <tile id="132">
  <properties>
   <property name="stands" type="int" value="3" />
  </properties>
  <animation>
   <frame tileid="132" duration="160" />
   <frame tileid="1044" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="1045" duration="160" />
   <frame tileid="1046" duration="160" />
   <frame tileid="1047" duration="160" />
  </animation>
 </tile>
 <tile id="134">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="10">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="135">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="10" />
  </objectgroup>
 </tile>
 <tile id="136">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="137">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="138">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="139">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="140">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="141">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="142">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="143">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="144">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="145">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="146">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="147">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="148">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="149">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="150">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="151">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="152">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="153">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="154">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="155">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="156">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="157">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="158">
  <objectgroup draworder="index">
   <object id="1" x="12" y="20" width="8" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="159">
  <objectgroup draworder="index">
   <object id="1" x="10" y="20" width="22" height="12" />
  </objectgroup>
 </tile>
 <tile id="160">
  <properties>
   <property name="stands" type="int" value="2" />
  </properties>
  <animation>
   <frame tileid="160" duration="160" />
   <frame tileid="1048" duration="160" />
   <frame tileid="1049" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
  </animation>
 </tile>
 <tile id="161">
  <animation>
   <frame tileid="161" duration="160" />
   <frame tileid="1050" duration="160" />
   <frame tileid="1051" duration="160" />
   <frame tileid="1052" duration="160" />
   <frame tileid="1052" duration="160" />
   <frame tileid="1052" duration="160" />
   <frame tileid="1053" duration="160" />
   <frame tileid="1054" duration="160" />
  </animation>
 </tile>
 <tile id="162">
  <animation>
   <frame tileid="162" duration="160" />
   <frame tileid="1055" duration="160" />
   <frame tileid="1056" duration="160" />
   <frame tileid="1057" duration="160" />
   <frame tileid="1058" duration="160" />
   <frame tileid="1059" duration="160" />
   <frame tileid="1060" duration="160" />
   <frame tileid="1061" duration="160" />
  </animation>
 </tile>
 <tile id="163">
  <animation>
   <frame tileid="163" duration="160" />
   <frame tileid="1062" duration="160" />
   <frame tileid="1063" duration="160" />
   <frame tileid="1064" duration="160" />
   <frame tileid="1065" duration="160" />
   <frame tileid="1066" duration="160" />
   <frame tileid="1066" duration="160" />
   <frame tileid="1066" duration="160" />
  </animation>
 </tile>
 <tile id="164">
  <properties>
   <property name="stands" type="int" value="2" />
  </properties>
  <animation>
   <frame tileid="164" duration="160" />
   <frame tileid="1067" duration="160" />
   <frame tileid="1068" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
   <frame tileid="944" duration="160" />
  </animation>
 </tile>
 <tile id="165">
  <objectgroup draworder="index">
   <object id="1" x="10" y="20" width="12" height="6">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="168">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="169">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="170">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="171">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="172">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="173">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="174">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="175">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="176">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="177">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="178">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="179">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="180">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="181">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="182">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="183">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="184">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="185">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="186">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="187">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="188">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="189">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="193">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="193" duration="160" />
   <frame tileid="1069" duration="160" />
   <frame tileid="1069" duration="160" />
   <frame tileid="1069" duration="160" />
   <frame tileid="1069" duration="160" />
   <frame tileid="1069" duration="160" />
   <frame tileid="1070" duration="160" />
   <frame tileid="1071" duration="160" />
  </animation>
 </tile>
 <tile id="194">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="194" duration="160" />
   <frame tileid="1072" duration="160" />
   <frame tileid="1072" duration="160" />
   <frame tileid="1072" duration="160" />
   <frame tileid="1073" duration="160" />
   <frame tileid="1074" duration="160" />
   <frame tileid="1075" duration="160" />
   <frame tileid="1076" duration="160" />
  </animation>
 </tile>
 <tile id="195">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="195" duration="160" />
   <frame tileid="1077" duration="160" />
   <frame tileid="1077" duration="160" />
   <frame tileid="1078" duration="160" />
   <frame tileid="1079" duration="160" />
   <frame tileid="1077" duration="160" />
   <frame tileid="1077" duration="160" />
   <frame tileid="1077" duration="160" />
  </animation>
 </tile>
 <tile id="198">
  <properties>
   <property name="stands" type="int" value="2" />
  </properties>
 </tile>
 <tile id="200">
  <properties>
   <property name="stands" type="int" value="2" />
  </properties>
 </tile>
 <tile id="203">
  <objectgroup draworder="index">
   <object id="1" x="10" y="20" width="12" height="12" />
   <object id="2" x="10" y="0" width="12" height="20" />
  </objectgroup>
 </tile>
 <tile id="204">
  <objectgroup draworder="index">
   <object id="1" x="10" y="20" width="22" height="8" />
   <object id="2" x="10" y="0" width="12" height="20" />
  </objectgroup>
 </tile>
 <tile id="205">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="22" height="8" />
  </objectgroup>
 </tile>
 <tile id="206">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="32" height="8" />
  </objectgroup>
 </tile>
 <tile id="207">
  <objectgroup draworder="index">
   <object id="1" x="10" y="20" width="22" height="8" />
  </objectgroup>
 </tile>
 <tile id="208">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="22" height="12" />
  </objectgroup>
 </tile>
 <tile id="209">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="22" height="8" />
   <object id="2" x="10" y="0" width="12" height="20" />
  </objectgroup>
 </tile>
 <tile id="213">
  <animation>
   <frame tileid="213" duration="320" />
   <frame tileid="1091" duration="320" />
   <frame tileid="1092" duration="320" />
   <frame tileid="1093" duration="320" />
  </animation>
 </tile>
 <tile id="214">
  <animation>
   <frame tileid="214" duration="320" />
   <frame tileid="1094" duration="320" />
   <frame tileid="1095" duration="320" />
   <frame tileid="1096" duration="320" />
  </animation>
 </tile>
 <tile id="222">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="223">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="225">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="226">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="227">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="229">
  <animation>
   <frame tileid="229" duration="240" />
   <frame tileid="1080" duration="240" />
   <frame tileid="1080" duration="240" />
   <frame tileid="1080" duration="240" />
  </animation>
 </tile>
 <tile id="230">
  <properties>
   <property name="stands" type="int" value="1" />
  </properties>
  <animation>
   <frame tileid="230" duration="240" />
   <frame tileid="1081" duration="240" />
   <frame tileid="1082" duration="240" />
   <frame tileid="1083" duration="240" />
  </animation>
 </tile>
 <tile id="231">
  <properties>
   <property name="stands" type="int" value="1" />
  </properties>
  <animation>
   <frame tileid="231" duration="240" />
   <frame tileid="1084" duration="240" />
   <frame tileid="1085" duration="240" />
   <frame tileid="1085" duration="240" />
  </animation>
 </tile>
 <tile id="232">
  <properties>
   <property name="stands" type="int" value="1" />
  </properties>
  <animation>
   <frame tileid="232" duration="240" />
   <frame tileid="1086" duration="240" />
   <frame tileid="1087" duration="240" />
   <frame tileid="1088" duration="240" />
  </animation>
 </tile>
 <tile id="233">
  <animation>
   <frame tileid="233" duration="240" />
   <frame tileid="1089" duration="240" />
   <frame tileid="1090" duration="240" />
   <frame tileid="1090" duration="240" />
  </animation>
 </tile>
 <tile id="234">
  <objectgroup draworder="index">
   <object id="1" x="12" y="20" width="8" height="6">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="261">
  <objectgroup draworder="index">
   <object id="1" x="12" y="20" width="8" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="265">
  <objectgroup draworder="index">
   <object id="1" x="12" y="20" width="8" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="288">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="289">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="290">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="291">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="292">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="293">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="293" duration="280" />
   <frame tileid="1097" duration="280" />
   <frame tileid="1098" duration="280" />
   <frame tileid="1097" duration="280" />
  </animation>
 </tile>
 <tile id="294">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="295">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="295" duration="280" />
   <frame tileid="1099" duration="280" />
   <frame tileid="1100" duration="280" />
   <frame tileid="1101" duration="280" />
  </animation>
 </tile>
 <tile id="296">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="296" duration="280" />
   <frame tileid="1102" duration="280" />
   <frame tileid="1103" duration="280" />
   <frame tileid="1104" duration="280" />
  </animation>
 </tile>
 <tile id="297">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="298">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="299">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="300">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="301">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="306">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="306" duration="280" />
   <frame tileid="1105" duration="280" />
   <frame tileid="1106" duration="280" />
   <frame tileid="1107" duration="280" />
  </animation>
 </tile>
 <tile id="311">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="311" duration="280" />
   <frame tileid="1097" duration="280" />
   <frame tileid="1098" duration="280" />
   <frame tileid="1097" duration="280" />
  </animation>
 </tile>
 <tile id="312">
  <properties>
   <property name="solid" value="water" />
  </properties>
 </tile>
 <tile id="313">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="313" duration="280" />
   <frame tileid="1099" duration="280" />
   <frame tileid="1100" duration="280" />
   <frame tileid="1101" duration="280" />
  </animation>
 </tile>
 <tile id="314">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="314" duration="280" />
   <frame tileid="1102" duration="280" />
   <frame tileid="1103" duration="280" />
   <frame tileid="1104" duration="280" />
  </animation>
 </tile>
 <tile id="327">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="327" duration="280" />
   <frame tileid="1108" duration="280" />
   <frame tileid="1109" duration="280" />
   <frame tileid="1108" duration="280" />
  </animation>
 </tile>
 <tile id="328">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="328" duration="280" />
   <frame tileid="1110" duration="280" />
   <frame tileid="1111" duration="280" />
   <frame tileid="1112" duration="280" />
  </animation>
 </tile>
 <tile id="329">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="329" duration="280" />
   <frame tileid="1113" duration="280" />
   <frame tileid="1114" duration="280" />
   <frame tileid="1115" duration="280" />
  </animation>
 </tile>
 <tile id="330">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="330" duration="280" />
   <frame tileid="1116" duration="280" />
   <frame tileid="1117" duration="280" />
   <frame tileid="1118" duration="280" />
  </animation>
 </tile>
 <tile id="336">
  <animation>
   <frame tileid="336" duration="280" />
   <frame tileid="1119" duration="280" />
   <frame tileid="1120" duration="280" />
   <frame tileid="1119" duration="280" />
  </animation>
 </tile>
 <tile id="337">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="337" duration="280" />
   <frame tileid="1121" duration="280" />
   <frame tileid="1122" duration="280" />
   <frame tileid="1123" duration="280" />
  </animation>
 </tile>
 <tile id="338">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="338" duration="280" />
   <frame tileid="1124" duration="280" />
   <frame tileid="1125" duration="280" />
   <frame tileid="1126" duration="280" />
  </animation>
 </tile>
 <tile id="339">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="339" duration="280" />
   <frame tileid="1127" duration="280" />
   <frame tileid="1128" duration="280" />
   <frame tileid="1129" duration="280" />
  </animation>
 </tile>
 <tile id="340">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="340" duration="280" />
   <frame tileid="1130" duration="280" />
   <frame tileid="1131" duration="280" />
   <frame tileid="1132" duration="280" />
  </animation>
 </tile>
 <tile id="341">
  <animation>
   <frame tileid="341" duration="280" />
   <frame tileid="1133" duration="280" />
   <frame tileid="1134" duration="280" />
   <frame tileid="1135" duration="280" />
  </animation>
 </tile>
 <tile id="344">
  <animation>
   <frame tileid="344" duration="280" />
   <frame tileid="1136" duration="280" />
   <frame tileid="1137" duration="280" />
   <frame tileid="1136" duration="280" />
  </animation>
 </tile>
 <tile id="345">
  <properties>
   <property name="solid" value="water" />
  </properties>
 </tile>
 <tile id="346">
  <animation>
   <frame tileid="346" duration="280" />
   <frame tileid="1138" duration="280" />
   <frame tileid="1139" duration="280" />
   <frame tileid="1140" duration="280" />
  </animation>
 </tile>
 <tile id="351">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="351" duration="280" />
   <frame tileid="1141" duration="280" />
   <frame tileid="1142" duration="280" />
   <frame tileid="1141" duration="280" />
  </animation>
 </tile>
 <tile id="352">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="352" duration="280" />
   <frame tileid="1143" duration="280" />
   <frame tileid="1144" duration="280" />
   <frame tileid="1145" duration="280" />
  </animation>
 </tile>
 <tile id="353">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="353" duration="280" />
   <frame tileid="1146" duration="280" />
   <frame tileid="1147" duration="280" />
   <frame tileid="1148" duration="280" />
  </animation>
 </tile>
 <tile id="354">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="354" duration="280" />
   <frame tileid="1149" duration="280" />
   <frame tileid="1150" duration="280" />
   <frame tileid="1151" duration="280" />
  </animation>
 </tile>
 <tile id="357">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="357" duration="280" />
   <frame tileid="1152" duration="280" />
   <frame tileid="1153" duration="280" />
   <frame tileid="1154" duration="280" />
  </animation>
 </tile>
 <tile id="361">
  <animation>
   <frame tileid="361" duration="280" />
   <frame tileid="1155" duration="280" />
   <frame tileid="1156" duration="280" />
   <frame tileid="1155" duration="280" />
  </animation>
 </tile>
 <tile id="362">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="362" duration="280" />
   <frame tileid="1157" duration="280" />
   <frame tileid="1158" duration="280" />
   <frame tileid="1159" duration="280" />
  </animation>
 </tile>
 <tile id="363">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="363" duration="280" />
   <frame tileid="1160" duration="280" />
   <frame tileid="1161" duration="280" />
   <frame tileid="1162" duration="280" />
  </animation>
 </tile>
 <tile id="364">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="364" duration="280" />
   <frame tileid="1163" duration="280" />
   <frame tileid="1164" duration="280" />
   <frame tileid="1165" duration="280" />
  </animation>
 </tile>
 <tile id="365">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="365" duration="280" />
   <frame tileid="1166" duration="280" />
   <frame tileid="1167" duration="280" />
   <frame tileid="1168" duration="280" />
  </animation>
 </tile>
 <tile id="366">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="366" duration="280" />
   <frame tileid="1169" duration="280" />
   <frame tileid="1170" duration="280" />
   <frame tileid="1171" duration="280" />
  </animation>
 </tile>
 <tile id="367">
  <animation>
   <frame tileid="367" duration="280" />
   <frame tileid="1172" duration="280" />
   <frame tileid="1173" duration="280" />
   <frame tileid="1172" duration="280" />
  </animation>
 </tile>
 <tile id="370">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="372">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="372" duration="280" />
   <frame tileid="1174" duration="280" />
   <frame tileid="1175" duration="280" />
   <frame tileid="1176" duration="280" />
  </animation>
 </tile>
 <tile id="373">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="375">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="375" duration="280" />
   <frame tileid="1177" duration="280" />
   <frame tileid="1178" duration="280" />
   <frame tileid="1179" duration="280" />
  </animation>
 </tile>
 <tile id="376">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="376" duration="280" />
   <frame tileid="1105" duration="280" />
   <frame tileid="1106" duration="280" />
   <frame tileid="1107" duration="280" />
  </animation>
 </tile>
 <tile id="378">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="378" duration="280" />
   <frame tileid="1180" duration="280" />
   <frame tileid="1181" duration="280" />
   <frame tileid="1182" duration="280" />
  </animation>
 </tile>
 <tile id="384">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="384" duration="280" />
   <frame tileid="1183" duration="280" />
   <frame tileid="1184" duration="280" />
   <frame tileid="1185" duration="280" />
  </animation>
 </tile>
 <tile id="385">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="385" duration="280" />
   <frame tileid="1186" duration="280" />
   <frame tileid="1187" duration="280" />
   <frame tileid="1188" duration="280" />
  </animation>
 </tile>
 <tile id="415">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="415" duration="280" />
   <frame tileid="1189" duration="280" />
   <frame tileid="1190" duration="280" />
   <frame tileid="1189" duration="280" />
  </animation>
 </tile>
 <tile id="416">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="417">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="418">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="418" duration="280" />
   <frame tileid="1191" duration="280" />
   <frame tileid="1192" duration="280" />
   <frame tileid="1193" duration="280" />
  </animation>
 </tile>
 <tile id="454">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="454" duration="280" />
   <frame tileid="1194" duration="280" />
   <frame tileid="1195" duration="280" />
   <frame tileid="1194" duration="280" />
  </animation>
 </tile>
 <tile id="455">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="456">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="457">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="457" duration="280" />
   <frame tileid="1196" duration="280" />
   <frame tileid="1197" duration="280" />
   <frame tileid="1198" duration="280" />
  </animation>
 </tile>
 <tile id="465">
  <animation>
   <frame tileid="465" duration="280" />
   <frame tileid="1199" duration="280" />
   <frame tileid="1200" duration="280" />
   <frame tileid="1199" duration="280" />
  </animation>
 </tile>
 <tile id="470">
  <animation>
   <frame tileid="470" duration="280" />
   <frame tileid="1201" duration="280" />
   <frame tileid="1202" duration="280" />
   <frame tileid="1201" duration="280" />
  </animation>
 </tile>
 <tile id="471">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="471" duration="280" />
   <frame tileid="1203" duration="280" />
   <frame tileid="1204" duration="280" />
   <frame tileid="1205" duration="280" />
  </animation>
 </tile>
 <tile id="473">
  <animation>
   <frame tileid="473" duration="280" />
   <frame tileid="1206" duration="280" />
   <frame tileid="1207" duration="280" />
   <frame tileid="1206" duration="280" />
  </animation>
 </tile>
 <tile id="474">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="474" duration="280" />
   <frame tileid="1208" duration="280" />
   <frame tileid="1209" duration="280" />
   <frame tileid="1210" duration="280" />
  </animation>
 </tile>
 <tile id="475">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="475" duration="280" />
   <frame tileid="1208" duration="280" />
   <frame tileid="1211" duration="280" />
   <frame tileid="1210" duration="280" />
  </animation>
 </tile>
 <tile id="478">
  <animation>
   <frame tileid="478" duration="280" />
   <frame tileid="1212" duration="280" />
   <frame tileid="1213" duration="280" />
   <frame tileid="1212" duration="280" />
  </animation>
 </tile>
 <tile id="479">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="479" duration="280" />
   <frame tileid="1214" duration="280" />
   <frame tileid="1215" duration="280" />
   <frame tileid="1216" duration="280" />
  </animation>
 </tile>
 <tile id="480">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="480" duration="280" />
   <frame tileid="1217" duration="280" />
   <frame tileid="1218" duration="280" />
   <frame tileid="1219" duration="280" />
  </animation>
 </tile>
 <tile id="481">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="481" duration="280" />
   <frame tileid="1220" duration="280" />
   <frame tileid="1221" duration="280" />
   <frame tileid="1222" duration="280" />
  </animation>
 </tile>
 <tile id="485">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="485" duration="280" />
   <frame tileid="1223" duration="280" />
   <frame tileid="1224" duration="280" />
   <frame tileid="1225" duration="280" />
  </animation>
 </tile>
 <tile id="488">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="488" duration="280" />
   <frame tileid="1226" duration="280" />
   <frame tileid="1227" duration="280" />
   <frame tileid="1228" duration="280" />
  </animation>
 </tile>
 <tile id="489">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="489" duration="280" />
   <frame tileid="1229" duration="280" />
   <frame tileid="1230" duration="280" />
   <frame tileid="1231" duration="280" />
  </animation>
 </tile>
 <tile id="490">
  <animation>
   <frame tileid="490" duration="280" />
   <frame tileid="1232" duration="280" />
   <frame tileid="1233" duration="280" />
   <frame tileid="1234" duration="280" />
  </animation>
 </tile>
 <tile id="492">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="492" duration="280" />
   <frame tileid="1235" duration="280" />
   <frame tileid="1236" duration="280" />
   <frame tileid="1235" duration="280" />
  </animation>
 </tile>
 <tile id="499">
  <properties>
   <property name="solid" value="water" />
  </properties>
 </tile>
 <tile id="500">
  <properties>
   <property name="solid" value="water" />
  </properties>
 </tile>
 <tile id="504">
  <animation>
   <frame tileid="504" duration="280" />
   <frame tileid="1237" duration="280" />
   <frame tileid="1238" duration="280" />
   <frame tileid="1237" duration="280" />
  </animation>
 </tile>
 <tile id="505">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="505" duration="280" />
   <frame tileid="1239" duration="280" />
   <frame tileid="1240" duration="280" />
   <frame tileid="1241" duration="280" />
  </animation>
 </tile>
 <tile id="509">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="509" duration="280" />
   <frame tileid="1242" duration="280" />
   <frame tileid="1243" duration="280" />
   <frame tileid="1244" duration="280" />
  </animation>
 </tile>
 <tile id="510">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="510" duration="280" />
   <frame tileid="1245" duration="280" />
   <frame tileid="1246" duration="280" />
   <frame tileid="1247" duration="280" />
  </animation>
 </tile>
 <tile id="511">
  <animation>
   <frame tileid="511" duration="280" />
   <frame tileid="1248" duration="280" />
   <frame tileid="1249" duration="280" />
   <frame tileid="1248" duration="280" />
  </animation>
 </tile>
 <tile id="515">
  <animation>
   <frame tileid="515" duration="280" />
   <frame tileid="1250" duration="280" />
   <frame tileid="1251" duration="280" />
   <frame tileid="1250" duration="280" />
  </animation>
 </tile>
 <tile id="544">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="545">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="546">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="547">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="548">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="548" duration="110" />
   <frame tileid="1252" duration="110" />
   <frame tileid="1253" duration="110" />
   <frame tileid="1254" duration="110" />
  </animation>
 </tile>
 <tile id="549">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="549" duration="110" />
   <frame tileid="1255" duration="110" />
   <frame tileid="1256" duration="110" />
   <frame tileid="1257" duration="110" />
  </animation>
 </tile>
 <tile id="550">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="550" duration="110" />
   <frame tileid="1258" duration="110" />
   <frame tileid="1259" duration="110" />
   <frame tileid="1260" duration="110" />
  </animation>
 </tile>
 <tile id="551">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="551" duration="110" />
   <frame tileid="1261" duration="110" />
   <frame tileid="1262" duration="110" />
   <frame tileid="1263" duration="110" />
  </animation>
 </tile>
 <tile id="552">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="553">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="554">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="555">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="556">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="557">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="576">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="577">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="578">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="579">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="580">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="580" duration="110" />
   <frame tileid="1264" duration="110" />
   <frame tileid="1265" duration="110" />
   <frame tileid="1266" duration="110" />
  </animation>
 </tile>
 <tile id="581">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="581" duration="110" />
   <frame tileid="1255" duration="110" />
   <frame tileid="1256" duration="110" />
   <frame tileid="1257" duration="110" />
  </animation>
 </tile>
 <tile id="582">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="582" duration="110" />
   <frame tileid="1258" duration="110" />
   <frame tileid="1259" duration="110" />
   <frame tileid="1260" duration="110" />
  </animation>
 </tile>
 <tile id="583">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="583" duration="110" />
   <frame tileid="1267" duration="110" />
   <frame tileid="1268" duration="110" />
   <frame tileid="1269" duration="110" />
  </animation>
 </tile>
 <tile id="584">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="585">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="586">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="587">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="588">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="589">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="605">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="606">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="607">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="608">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="610">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="611">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="612">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="612" duration="110" />
   <frame tileid="1270" duration="110" />
   <frame tileid="1271" duration="110" />
   <frame tileid="1272" duration="110" />
  </animation>
 </tile>
 <tile id="613">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="613" duration="110" />
   <frame tileid="1273" duration="110" />
   <frame tileid="1274" duration="110" />
   <frame tileid="1275" duration="110" />
  </animation>
 </tile>
 <tile id="614">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="614" duration="110" />
   <frame tileid="1276" duration="110" />
   <frame tileid="1277" duration="110" />
   <frame tileid="1278" duration="110" />
  </animation>
 </tile>
 <tile id="615">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="615" duration="110" />
   <frame tileid="1279" duration="110" />
   <frame tileid="1280" duration="110" />
   <frame tileid="1281" duration="110" />
  </animation>
 </tile>
 <tile id="616">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="617">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="618">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="619">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="620">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="621">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="637">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="32" height="10">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="638">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="10">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="639">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="32" height="10">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="640">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="32" height="10">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="641">
  <animation>
   <frame tileid="641" duration="400" />
   <frame tileid="1294" duration="400" />
   <frame tileid="1295" duration="400" />
   <frame tileid="1296" duration="400" />
  </animation>
 </tile>
 <tile id="642">
  <animation>
   <frame tileid="642" duration="400" />
   <frame tileid="1297" duration="400" />
   <frame tileid="1298" duration="400" />
   <frame tileid="1299" duration="400" />
  </animation>
 </tile>
 <tile id="643">
  <animation>
   <frame tileid="643" duration="400" />
   <frame tileid="1300" duration="400" />
   <frame tileid="1301" duration="400" />
   <frame tileid="1302" duration="400" />
  </animation>
 </tile>
 <tile id="644">
  <animation>
   <frame tileid="644" duration="110" />
   <frame tileid="1282" duration="110" />
   <frame tileid="1283" duration="110" />
   <frame tileid="1284" duration="110" />
  </animation>
 </tile>
 <tile id="645">
  <animation>
   <frame tileid="645" duration="110" />
   <frame tileid="1285" duration="110" />
   <frame tileid="1286" duration="110" />
   <frame tileid="1287" duration="110" />
  </animation>
 </tile>
 <tile id="646">
  <animation>
   <frame tileid="646" duration="110" />
   <frame tileid="1288" duration="110" />
   <frame tileid="1289" duration="110" />
   <frame tileid="1290" duration="110" />
  </animation>
 </tile>
 <tile id="647">
  <animation>
   <frame tileid="647" duration="110" />
   <frame tileid="1291" duration="110" />
   <frame tileid="1292" duration="110" />
   <frame tileid="1293" duration="110" />
  </animation>
 </tile>
 <tile id="648">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="650">
  <animation>
   <frame tileid="650" duration="400" />
   <frame tileid="1303" duration="400" />
   <frame tileid="1304" duration="400" />
   <frame tileid="1305" duration="400" />
  </animation>
 </tile>
 <tile id="651">
  <animation>
   <frame tileid="651" duration="400" />
   <frame tileid="1306" duration="400" />
   <frame tileid="1307" duration="400" />
   <frame tileid="1308" duration="400" />
  </animation>
 </tile>
 <tile id="653">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="655">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="658">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="661">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="664">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="667">
  <objectgroup draworder="index">
   <object id="1" x="4" y="20" width="24" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="669">
  <animation>
   <frame tileid="669" duration="400" />
   <frame tileid="1309" duration="400" />
   <frame tileid="1310" duration="400" />
   <frame tileid="1311" duration="400" />
  </animation>
 </tile>
 <tile id="670">
  <animation>
   <frame tileid="670" duration="400" />
   <frame tileid="1312" duration="400" />
   <frame tileid="1313" duration="400" />
   <frame tileid="1314" duration="400" />
  </animation>
 </tile>
 <tile id="671">
  <animation>
   <frame tileid="671" duration="400" />
   <frame tileid="1315" duration="400" />
   <frame tileid="1316" duration="400" />
   <frame tileid="1317" duration="400" />
  </animation>
 </tile>
 <tile id="704">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="705">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="706">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="707">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="708">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="709">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="710">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="711">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="712">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="713">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="714">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="715">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="719">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="720">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="721">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="725">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="727">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="728">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="729">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="736">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="737">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="738">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="746">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="748">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="752">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="753">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="754">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="758">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="759">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="761">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="762">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="763">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="764">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="765">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="766">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="767">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="768">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="769">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="770">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="771">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="772">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="773">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="774">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="776">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="776" duration="280" />
   <frame tileid="1318" duration="280" />
   <frame tileid="1319" duration="280" />
   <frame tileid="1320" duration="280" />
  </animation>
 </tile>
 <tile id="777">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="777" duration="280" />
   <frame tileid="1321" duration="280" />
   <frame tileid="1322" duration="280" />
   <frame tileid="1323" duration="280" />
  </animation>
 </tile>
 <tile id="778">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="778" duration="280" />
   <frame tileid="1324" duration="280" />
   <frame tileid="1325" duration="280" />
   <frame tileid="1324" duration="280" />
  </animation>
 </tile>
 <tile id="779">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="779" duration="280" />
   <frame tileid="1326" duration="280" />
   <frame tileid="1327" duration="280" />
   <frame tileid="1328" duration="280" />
  </animation>
 </tile>
 <tile id="780">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="780" duration="280" />
   <frame tileid="1329" duration="280" />
   <frame tileid="1330" duration="280" />
   <frame tileid="1331" duration="280" />
  </animation>
 </tile>
 <tile id="781">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="781" duration="280" />
   <frame tileid="1332" duration="280" />
   <frame tileid="1333" duration="280" />
   <frame tileid="1332" duration="280" />
  </animation>
 </tile>
 <tile id="782">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="782" duration="280" />
   <frame tileid="1334" duration="280" />
   <frame tileid="1335" duration="280" />
   <frame tileid="1336" duration="280" />
  </animation>
 </tile>
 <tile id="783">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="783" duration="280" />
   <frame tileid="1337" duration="280" />
   <frame tileid="1338" duration="280" />
   <frame tileid="1339" duration="280" />
  </animation>
 </tile>
 <tile id="784">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="784" duration="280" />
   <frame tileid="1340" duration="280" />
   <frame tileid="1341" duration="280" />
   <frame tileid="1342" duration="280" />
  </animation>
 </tile>
 <tile id="785">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="785" duration="280" />
   <frame tileid="1343" duration="280" />
   <frame tileid="1344" duration="280" />
   <frame tileid="1345" duration="280" />
  </animation>
 </tile>
 <tile id="786">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="786" duration="280" />
   <frame tileid="1346" duration="280" />
   <frame tileid="1347" duration="280" />
   <frame tileid="1346" duration="280" />
  </animation>
 </tile>
 <tile id="787">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="787" duration="280" />
   <frame tileid="1348" duration="280" />
   <frame tileid="1349" duration="280" />
   <frame tileid="1350" duration="280" />
  </animation>
 </tile>
 <tile id="788">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="788" duration="280" />
   <frame tileid="1351" duration="280" />
   <frame tileid="1352" duration="280" />
   <frame tileid="1351" duration="280" />
  </animation>
 </tile>
 <tile id="789">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="789" duration="280" />
   <frame tileid="1353" duration="280" />
   <frame tileid="1354" duration="280" />
   <frame tileid="1355" duration="280" />
  </animation>
 </tile>
 <tile id="790">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="790" duration="280" />
   <frame tileid="1356" duration="280" />
   <frame tileid="1357" duration="280" />
   <frame tileid="1356" duration="280" />
  </animation>
 </tile>
 <tile id="791">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="791" duration="280" />
   <frame tileid="1358" duration="280" />
   <frame tileid="1332" duration="280" />
   <frame tileid="1359" duration="280" />
  </animation>
 </tile>
 <tile id="800">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="803">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="804">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="805">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="807">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="808">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="839">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="32" height="10">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="840">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="10" />
  </objectgroup>
 </tile>
 <tile id="843">
  <animation>
   <frame tileid="843" duration="130" />
   <frame tileid="1360" duration="130" />
   <frame tileid="1361" duration="130" />
   <frame tileid="1360" duration="130" />
  </animation>
 </tile>
 <tile id="844">
  <animation>
   <frame tileid="844" duration="130" />
   <frame tileid="1362" duration="130" />
   <frame tileid="1363" duration="130" />
   <frame tileid="1364" duration="130" />
  </animation>
 </tile>
 <tile id="845">
  <animation>
   <frame tileid="845" duration="130" />
   <frame tileid="1365" duration="130" />
   <frame tileid="1366" duration="130" />
   <frame tileid="1365" duration="130" />
  </animation>
 </tile>
 <tile id="847">
  <properties>
   <property name="one_way" value="down" />
  </properties>
 </tile>
 <tile id="865">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="30" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="868">
  <objectgroup draworder="index">
   <object id="1" x="0" y="20" width="30" height="8">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="870">
  <objectgroup draworder="index">
   <object id="1" x="2" y="20" width="28" height="10">
    <ellipse />
   </object>
  </objectgroup>
 </tile>
 <tile id="875">
  <animation>
   <frame tileid="875" duration="130" />
   <frame tileid="1367" duration="130" />
   <frame tileid="1368" duration="130" />
   <frame tileid="1367" duration="130" />
  </animation>
 </tile>
 <tile id="876">
  <animation>
   <frame tileid="876" duration="130" />
   <frame tileid="1369" duration="130" />
   <frame tileid="1370" duration="130" />
   <frame tileid="1371" duration="130" />
  </animation>
 </tile>
 <tile id="877">
  <animation>
   <frame tileid="877" duration="130" />
   <frame tileid="1372" duration="130" />
   <frame tileid="1373" duration="130" />
   <frame tileid="1372" duration="130" />
  </animation>
 </tile>
 <tile id="907">
  <animation>
   <frame tileid="907" duration="130" />
   <frame tileid="1374" duration="130" />
   <frame tileid="1375" duration="130" />
   <frame tileid="1374" duration="130" />
  </animation>
 </tile>
 <tile id="908">
  <animation>
   <frame tileid="908" duration="130" />
   <frame tileid="1376" duration="130" />
   <frame tileid="1377" duration="130" />
   <frame tileid="1376" duration="130" />
  </animation>
 </tile>
 <tile id="909">
  <animation>
   <frame tileid="909" duration="130" />
   <frame tileid="1378" duration="130" />
   <frame tileid="1379" duration="130" />
   <frame tileid="1378" duration="130" />
  </animation>
 </tile>
</tileset>
