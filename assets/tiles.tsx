<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.10" name="tiles" tilewidth="32" tileheight="32" tilecount="1248" columns="32">
 <image source="tiles.png" width="1024" height="1248" />
 <tile id="3">
  <animation>
   <frame tileid="3" duration="240" />
   <frame tileid="5" duration="240" />
   <frame tileid="6" duration="240" />
   <frame tileid="7" duration="240" />
  </animation>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="240" />
   <frame tileid="8" duration="240" />
   <frame tileid="9" duration="240" />
   <frame tileid="10" duration="240" />
  </animation>
 </tile>
 <tile id="19">
  <animation>
   <frame tileid="19" duration="240" />
   <frame tileid="21" duration="240" />
   <frame tileid="22" duration="240" />
   <frame tileid="23" duration="240" />
  </animation>
 </tile>
 <tile id="20">
  <animation>
   <frame tileid="20" duration="240" />
   <frame tileid="24" duration="240" />
   <frame tileid="25" duration="240" />
   <frame tileid="26" duration="240" />
  </animation>
 </tile>
 <tile id="35">
  <animation>
   <frame tileid="35" duration="240" />
   <frame tileid="11" duration="240" />
   <frame tileid="12" duration="240" />
   <frame tileid="13" duration="240" />
  </animation>
 </tile>
 <tile id="40">
  <animation>
   <frame tileid="40" duration="240" />
   <frame tileid="30" duration="240" />
   <frame tileid="31" duration="240" />
   <frame tileid="42" duration="240" />
  </animation>
 </tile>
 <tile id="41">
  <animation>
   <frame tileid="41" duration="240" />
   <frame tileid="43" duration="240" />
   <frame tileid="44" duration="240" />
   <frame tileid="45" duration="240" />
  </animation>
 </tile>
 <tile id="51">
  <animation>
   <frame tileid="51" duration="240" />
   <frame tileid="27" duration="240" />
   <frame tileid="28" duration="240" />
   <frame tileid="29" duration="240" />
  </animation>
 </tile>
 <tile id="59">
  <animation>
   <frame tileid="59" duration="240" />
   <frame tileid="61" duration="240" />
   <frame tileid="62" duration="240" />
   <frame tileid="63" duration="240" />
  </animation>
 </tile>
 <tile id="60">
  <animation>
   <frame tileid="60" duration="240" />
   <frame tileid="74" duration="240" />
   <frame tileid="75" duration="240" />
   <frame tileid="76" duration="240" />
  </animation>
 </tile>
 <tile id="72">
  <animation>
   <frame tileid="72" duration="240" />
   <frame tileid="53" duration="240" />
   <frame tileid="54" duration="240" />
   <frame tileid="55" duration="240" />
  </animation>
 </tile>
 <tile id="91">
  <animation>
   <frame tileid="91" duration="240" />
   <frame tileid="77" duration="240" />
   <frame tileid="85" duration="240" />
   <frame tileid="86" duration="240" />
  </animation>
 </tile>
 <tile id="96">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="97">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="98">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="99">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="100">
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
 <tile id="128">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="129">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="130">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="131">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="132">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="133">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="134">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="135">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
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
 <tile id="160">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="161">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="162">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="163">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="164">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="165">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="166">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="167">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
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
 <tile id="192">
  <animation>
   <frame tileid="192" duration="160" />
   <frame tileid="87" duration="160" />
   <frame tileid="93" duration="160" />
   <frame tileid="94" duration="160" />
   <frame tileid="95" duration="160" />
   <frame tileid="106" duration="160" />
   <frame tileid="107" duration="160" />
   <frame tileid="108" duration="160" />
  </animation>
 </tile>
 <tile id="193">
  <animation>
   <frame tileid="193" duration="160" />
   <frame tileid="109" duration="160" />
   <frame tileid="117" duration="160" />
   <frame tileid="118" duration="160" />
   <frame tileid="119" duration="160" />
   <frame tileid="125" duration="160" />
   <frame tileid="126" duration="160" />
   <frame tileid="127" duration="160" />
  </animation>
 </tile>
 <tile id="194">
  <animation>
   <frame tileid="194" duration="160" />
   <frame tileid="138" duration="160" />
   <frame tileid="139" duration="160" />
   <frame tileid="140" duration="160" />
   <frame tileid="141" duration="160" />
   <frame tileid="149" duration="160" />
   <frame tileid="150" duration="160" />
   <frame tileid="151" duration="160" />
  </animation>
 </tile>
 <tile id="195">
  <animation>
   <frame tileid="195" duration="160" />
   <frame tileid="157" duration="160" />
   <frame tileid="158" duration="160" />
   <frame tileid="159" duration="160" />
   <frame tileid="170" duration="160" />
   <frame tileid="171" duration="160" />
   <frame tileid="172" duration="160" />
   <frame tileid="173" duration="160" />
  </animation>
 </tile>
 <tile id="196">
  <animation>
   <frame tileid="196" duration="160" />
   <frame tileid="181" duration="160" />
   <frame tileid="182" duration="160" />
   <frame tileid="183" duration="160" />
   <frame tileid="189" duration="160" />
   <frame tileid="190" duration="160" />
   <frame tileid="191" duration="160" />
   <frame tileid="202" duration="160" />
  </animation>
 </tile>
 <tile id="197">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="198">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="199">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="200">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="201">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="216">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="217">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="218">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="219">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="220">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="224">
  <animation>
   <frame tileid="224" duration="160" />
   <frame tileid="203" duration="160" />
   <frame tileid="204" duration="160" />
   <frame tileid="205" duration="160" />
   <frame tileid="206" duration="160" />
   <frame tileid="207" duration="160" />
   <frame tileid="208" duration="160" />
   <frame tileid="209" duration="160" />
  </animation>
 </tile>
 <tile id="225">
  <animation>
   <frame tileid="225" duration="160" />
   <frame tileid="210" duration="160" />
   <frame tileid="211" duration="160" />
   <frame tileid="212" duration="160" />
   <frame tileid="213" duration="160" />
   <frame tileid="214" duration="160" />
   <frame tileid="215" duration="160" />
   <frame tileid="221" duration="160" />
  </animation>
 </tile>
 <tile id="226">
  <animation>
   <frame tileid="226" duration="160" />
   <frame tileid="222" duration="160" />
   <frame tileid="223" duration="160" />
   <frame tileid="229" duration="160" />
   <frame tileid="230" duration="160" />
   <frame tileid="231" duration="160" />
   <frame tileid="232" duration="160" />
   <frame tileid="233" duration="160" />
  </animation>
 </tile>
 <tile id="227">
  <animation>
   <frame tileid="227" duration="160" />
   <frame tileid="234" duration="160" />
   <frame tileid="235" duration="160" />
   <frame tileid="236" duration="160" />
   <frame tileid="237" duration="160" />
   <frame tileid="238" duration="160" />
   <frame tileid="239" duration="160" />
   <frame tileid="240" duration="160" />
  </animation>
 </tile>
 <tile id="228">
  <animation>
   <frame tileid="228" duration="160" />
   <frame tileid="241" duration="160" />
   <frame tileid="242" duration="160" />
   <frame tileid="243" duration="160" />
   <frame tileid="244" duration="160" />
   <frame tileid="245" duration="160" />
   <frame tileid="246" duration="160" />
   <frame tileid="247" duration="160" />
  </animation>
 </tile>
 <tile id="256">
  <animation>
   <frame tileid="256" duration="160" />
   <frame tileid="248" duration="160" />
   <frame tileid="249" duration="160" />
   <frame tileid="250" duration="160" />
   <frame tileid="251" duration="160" />
   <frame tileid="252" duration="160" />
   <frame tileid="253" duration="160" />
   <frame tileid="254" duration="160" />
  </animation>
 </tile>
 <tile id="257">
  <animation>
   <frame tileid="257" duration="160" />
   <frame tileid="255" duration="160" />
   <frame tileid="261" duration="160" />
   <frame tileid="262" duration="160" />
   <frame tileid="263" duration="160" />
   <frame tileid="264" duration="160" />
   <frame tileid="265" duration="160" />
   <frame tileid="266" duration="160" />
  </animation>
 </tile>
 <tile id="258">
  <animation>
   <frame tileid="258" duration="160" />
   <frame tileid="267" duration="160" />
   <frame tileid="268" duration="160" />
   <frame tileid="269" duration="160" />
   <frame tileid="270" duration="160" />
   <frame tileid="271" duration="160" />
   <frame tileid="272" duration="160" />
   <frame tileid="273" duration="160" />
  </animation>
 </tile>
 <tile id="259">
  <animation>
   <frame tileid="259" duration="160" />
   <frame tileid="274" duration="160" />
   <frame tileid="275" duration="160" />
   <frame tileid="276" duration="160" />
   <frame tileid="277" duration="160" />
   <frame tileid="278" duration="160" />
   <frame tileid="279" duration="160" />
   <frame tileid="280" duration="160" />
  </animation>
 </tile>
 <tile id="260">
  <animation>
   <frame tileid="260" duration="160" />
   <frame tileid="281" duration="160" />
   <frame tileid="282" duration="160" />
   <frame tileid="283" duration="160" />
   <frame tileid="284" duration="160" />
   <frame tileid="285" duration="160" />
   <frame tileid="286" duration="160" />
   <frame tileid="287" duration="160" />
  </animation>
 </tile>
 <tile id="288">
  <animation>
   <frame tileid="288" duration="160" />
   <frame tileid="293" duration="160" />
   <frame tileid="294" duration="160" />
   <frame tileid="295" duration="160" />
   <frame tileid="296" duration="160" />
   <frame tileid="297" duration="160" />
   <frame tileid="298" duration="160" />
   <frame tileid="299" duration="160" />
  </animation>
 </tile>
 <tile id="289">
  <animation>
   <frame tileid="289" duration="160" />
   <frame tileid="300" duration="160" />
   <frame tileid="301" duration="160" />
   <frame tileid="302" duration="160" />
   <frame tileid="303" duration="160" />
   <frame tileid="304" duration="160" />
   <frame tileid="305" duration="160" />
   <frame tileid="306" duration="160" />
  </animation>
 </tile>
 <tile id="290">
  <animation>
   <frame tileid="290" duration="160" />
   <frame tileid="307" duration="160" />
   <frame tileid="308" duration="160" />
   <frame tileid="309" duration="160" />
   <frame tileid="310" duration="160" />
   <frame tileid="311" duration="160" />
   <frame tileid="312" duration="160" />
   <frame tileid="313" duration="160" />
  </animation>
 </tile>
 <tile id="291">
  <animation>
   <frame tileid="291" duration="160" />
   <frame tileid="314" duration="160" />
   <frame tileid="315" duration="160" />
   <frame tileid="316" duration="160" />
   <frame tileid="317" duration="160" />
   <frame tileid="318" duration="160" />
   <frame tileid="319" duration="160" />
   <frame tileid="325" duration="160" />
  </animation>
 </tile>
 <tile id="292">
  <animation>
   <frame tileid="292" duration="160" />
   <frame tileid="326" duration="160" />
   <frame tileid="327" duration="160" />
   <frame tileid="328" duration="160" />
   <frame tileid="329" duration="160" />
   <frame tileid="330" duration="160" />
   <frame tileid="331" duration="160" />
   <frame tileid="332" duration="160" />
  </animation>
 </tile>
 <tile id="320">
  <animation>
   <frame tileid="320" duration="160" />
   <frame tileid="333" duration="160" />
   <frame tileid="334" duration="160" />
   <frame tileid="335" duration="160" />
   <frame tileid="336" duration="160" />
   <frame tileid="337" duration="160" />
   <frame tileid="338" duration="160" />
   <frame tileid="339" duration="160" />
  </animation>
 </tile>
 <tile id="321">
  <animation>
   <frame tileid="321" duration="160" />
   <frame tileid="340" duration="160" />
   <frame tileid="341" duration="160" />
   <frame tileid="342" duration="160" />
   <frame tileid="343" duration="160" />
   <frame tileid="344" duration="160" />
   <frame tileid="345" duration="160" />
   <frame tileid="346" duration="160" />
  </animation>
 </tile>
 <tile id="322">
  <animation>
   <frame tileid="322" duration="160" />
   <frame tileid="347" duration="160" />
   <frame tileid="348" duration="160" />
   <frame tileid="349" duration="160" />
   <frame tileid="350" duration="160" />
   <frame tileid="351" duration="160" />
   <frame tileid="357" duration="160" />
   <frame tileid="358" duration="160" />
  </animation>
 </tile>
 <tile id="323">
  <animation>
   <frame tileid="323" duration="160" />
   <frame tileid="359" duration="160" />
   <frame tileid="360" duration="160" />
   <frame tileid="361" duration="160" />
   <frame tileid="362" duration="160" />
   <frame tileid="363" duration="160" />
   <frame tileid="364" duration="160" />
   <frame tileid="365" duration="160" />
  </animation>
 </tile>
 <tile id="324">
  <animation>
   <frame tileid="324" duration="160" />
   <frame tileid="366" duration="160" />
   <frame tileid="367" duration="160" />
   <frame tileid="368" duration="160" />
   <frame tileid="369" duration="160" />
   <frame tileid="370" duration="160" />
   <frame tileid="371" duration="160" />
   <frame tileid="372" duration="160" />
  </animation>
 </tile>
 <tile id="353">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="353" duration="160" />
   <frame tileid="373" duration="160" />
   <frame tileid="374" duration="160" />
   <frame tileid="375" duration="160" />
   <frame tileid="376" duration="160" />
   <frame tileid="377" duration="160" />
   <frame tileid="378" duration="160" />
   <frame tileid="379" duration="160" />
  </animation>
 </tile>
 <tile id="354">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="354" duration="160" />
   <frame tileid="380" duration="160" />
   <frame tileid="381" duration="160" />
   <frame tileid="382" duration="160" />
   <frame tileid="383" duration="160" />
   <frame tileid="389" duration="160" />
   <frame tileid="390" duration="160" />
   <frame tileid="391" duration="160" />
  </animation>
 </tile>
 <tile id="355">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="355" duration="160" />
   <frame tileid="392" duration="160" />
   <frame tileid="393" duration="160" />
   <frame tileid="394" duration="160" />
   <frame tileid="395" duration="160" />
   <frame tileid="396" duration="160" />
   <frame tileid="397" duration="160" />
   <frame tileid="398" duration="160" />
  </animation>
 </tile>
 <tile id="385">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="386">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="387">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="405">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="406">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="407">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="413">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="414">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="415">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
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
 </tile>
 <tile id="419">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="420">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="421">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="425">
  <animation>
   <frame tileid="425" duration="320" />
   <frame tileid="426" duration="320" />
   <frame tileid="427" duration="320" />
   <frame tileid="428" duration="320" />
  </animation>
 </tile>
 <tile id="429">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="430">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="436">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="437">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="438">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="439">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="439" duration="280" />
   <frame tileid="443" duration="280" />
   <frame tileid="444" duration="280" />
   <frame tileid="445" duration="280" />
  </animation>
 </tile>
 <tile id="440">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="441">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="442">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="446">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="446" duration="280" />
   <frame tileid="447" duration="280" />
   <frame tileid="448" duration="280" />
   <frame tileid="449" duration="280" />
  </animation>
 </tile>
 <tile id="450">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="450" duration="280" />
   <frame tileid="451" duration="280" />
   <frame tileid="452" duration="280" />
   <frame tileid="453" duration="280" />
  </animation>
 </tile>
 <tile id="454">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="454" duration="280" />
   <frame tileid="455" duration="280" />
   <frame tileid="456" duration="280" />
   <frame tileid="457" duration="280" />
  </animation>
 </tile>
 <tile id="458">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="460">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="461">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="463">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="464">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="465">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="466">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="467">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="482">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="482" duration="280" />
   <frame tileid="483" duration="280" />
   <frame tileid="484" duration="280" />
   <frame tileid="485" duration="280" />
  </animation>
 </tile>
 <tile id="486">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="486" duration="280" />
   <frame tileid="487" duration="280" />
   <frame tileid="488" duration="280" />
   <frame tileid="489" duration="280" />
  </animation>
 </tile>
 <tile id="490">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="490" duration="280" />
   <frame tileid="491" duration="280" />
   <frame tileid="492" duration="280" />
   <frame tileid="493" duration="280" />
  </animation>
 </tile>
 <tile id="494">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="494" duration="280" />
   <frame tileid="495" duration="280" />
   <frame tileid="496" duration="280" />
   <frame tileid="497" duration="280" />
  </animation>
 </tile>
 <tile id="512">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="512" duration="280" />
   <frame tileid="513" duration="280" />
   <frame tileid="514" duration="280" />
   <frame tileid="515" duration="280" />
  </animation>
 </tile>
 <tile id="516">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="516" duration="280" />
   <frame tileid="517" duration="280" />
   <frame tileid="518" duration="280" />
   <frame tileid="519" duration="280" />
  </animation>
 </tile>
 <tile id="524">
  <animation>
   <frame tileid="524" duration="280" />
   <frame tileid="525" duration="280" />
   <frame tileid="526" duration="280" />
   <frame tileid="527" duration="280" />
  </animation>
 </tile>
 <tile id="528">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="528" duration="280" />
   <frame tileid="529" duration="280" />
   <frame tileid="530" duration="280" />
   <frame tileid="531" duration="280" />
  </animation>
 </tile>
 <tile id="532">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="532" duration="280" />
   <frame tileid="533" duration="280" />
   <frame tileid="534" duration="280" />
   <frame tileid="535" duration="280" />
  </animation>
 </tile>
 <tile id="536">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="536" duration="280" />
   <frame tileid="537" duration="280" />
   <frame tileid="538" duration="280" />
   <frame tileid="539" duration="280" />
  </animation>
 </tile>
 <tile id="540">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="540" duration="280" />
   <frame tileid="541" duration="280" />
   <frame tileid="542" duration="280" />
   <frame tileid="543" duration="280" />
  </animation>
 </tile>
 <tile id="544">
  <animation>
   <frame tileid="544" duration="280" />
   <frame tileid="545" duration="280" />
   <frame tileid="546" duration="280" />
   <frame tileid="547" duration="280" />
  </animation>
 </tile>
 <tile id="554">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="554" duration="280" />
   <frame tileid="555" duration="280" />
   <frame tileid="556" duration="280" />
   <frame tileid="557" duration="280" />
  </animation>
 </tile>
 <tile id="558">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="558" duration="280" />
   <frame tileid="559" duration="280" />
   <frame tileid="560" duration="280" />
   <frame tileid="561" duration="280" />
  </animation>
 </tile>
 <tile id="562">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="562" duration="280" />
   <frame tileid="563" duration="280" />
   <frame tileid="564" duration="280" />
   <frame tileid="565" duration="280" />
  </animation>
 </tile>
 <tile id="571">
  <animation>
   <frame tileid="571" duration="280" />
   <frame tileid="572" duration="280" />
   <frame tileid="573" duration="280" />
   <frame tileid="574" duration="280" />
  </animation>
 </tile>
 <tile id="575">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="575" duration="280" />
   <frame tileid="576" duration="280" />
   <frame tileid="577" duration="280" />
   <frame tileid="578" duration="280" />
  </animation>
 </tile>
 <tile id="579">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="579" duration="280" />
   <frame tileid="580" duration="280" />
   <frame tileid="581" duration="280" />
   <frame tileid="582" duration="280" />
  </animation>
 </tile>
 <tile id="583">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="583" duration="280" />
   <frame tileid="584" duration="280" />
   <frame tileid="585" duration="280" />
   <frame tileid="586" duration="280" />
  </animation>
 </tile>
 <tile id="587">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="587" duration="280" />
   <frame tileid="588" duration="280" />
   <frame tileid="589" duration="280" />
   <frame tileid="590" duration="280" />
  </animation>
 </tile>
 <tile id="591">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="591" duration="280" />
   <frame tileid="592" duration="280" />
   <frame tileid="593" duration="280" />
   <frame tileid="594" duration="280" />
  </animation>
 </tile>
 <tile id="595">
  <animation>
   <frame tileid="595" duration="280" />
   <frame tileid="596" duration="280" />
   <frame tileid="597" duration="280" />
   <frame tileid="598" duration="280" />
  </animation>
 </tile>
 <tile id="605">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="607">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="607" duration="280" />
   <frame tileid="608" duration="280" />
   <frame tileid="609" duration="280" />
   <frame tileid="610" duration="280" />
  </animation>
 </tile>
 <tile id="611">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="611" duration="280" />
   <frame tileid="612" duration="280" />
   <frame tileid="613" duration="280" />
   <frame tileid="614" duration="280" />
  </animation>
 </tile>
 <tile id="615">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="618">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="618" duration="280" />
   <frame tileid="619" duration="280" />
   <frame tileid="620" duration="280" />
   <frame tileid="621" duration="280" />
  </animation>
 </tile>
 <tile id="627">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="627" duration="280" />
   <frame tileid="628" duration="280" />
   <frame tileid="629" duration="280" />
   <frame tileid="630" duration="280" />
  </animation>
 </tile>
 <tile id="632">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="632" duration="280" />
   <frame tileid="633" duration="280" />
   <frame tileid="634" duration="280" />
   <frame tileid="635" duration="280" />
  </animation>
 </tile>
 <tile id="644">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="656">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="656" duration="280" />
   <frame tileid="657" duration="280" />
   <frame tileid="658" duration="280" />
   <frame tileid="659" duration="280" />
  </animation>
 </tile>
 <tile id="660">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="661">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="662">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="662" duration="280" />
   <frame tileid="663" duration="280" />
   <frame tileid="664" duration="280" />
   <frame tileid="665" duration="280" />
  </animation>
 </tile>
 <tile id="681">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="681" duration="280" />
   <frame tileid="682" duration="280" />
   <frame tileid="683" duration="280" />
   <frame tileid="684" duration="280" />
  </animation>
 </tile>
 <tile id="685">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="685" duration="280" />
   <frame tileid="686" duration="280" />
   <frame tileid="687" duration="280" />
   <frame tileid="688" duration="280" />
  </animation>
 </tile>
 <tile id="689">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="689" duration="280" />
   <frame tileid="690" duration="280" />
   <frame tileid="691" duration="280" />
   <frame tileid="692" duration="280" />
  </animation>
 </tile>
 <tile id="693">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="693" duration="280" />
   <frame tileid="694" duration="280" />
   <frame tileid="695" duration="280" />
   <frame tileid="696" duration="280" />
  </animation>
 </tile>
 <tile id="706">
  <animation>
   <frame tileid="706" duration="280" />
   <frame tileid="707" duration="280" />
   <frame tileid="708" duration="280" />
   <frame tileid="709" duration="280" />
  </animation>
 </tile>
 <tile id="715">
  <animation>
   <frame tileid="715" duration="280" />
   <frame tileid="716" duration="280" />
   <frame tileid="717" duration="280" />
   <frame tileid="718" duration="280" />
  </animation>
 </tile>
 <tile id="719">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="719" duration="280" />
   <frame tileid="720" duration="280" />
   <frame tileid="721" duration="280" />
   <frame tileid="722" duration="280" />
  </animation>
 </tile>
 <tile id="724">
  <animation>
   <frame tileid="724" duration="280" />
   <frame tileid="725" duration="280" />
   <frame tileid="726" duration="280" />
   <frame tileid="727" duration="280" />
  </animation>
 </tile>
 <tile id="728">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="728" duration="280" />
   <frame tileid="729" duration="280" />
   <frame tileid="730" duration="280" />
   <frame tileid="731" duration="280" />
  </animation>
 </tile>
 <tile id="735">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="735" duration="280" />
   <frame tileid="736" duration="280" />
   <frame tileid="737" duration="280" />
   <frame tileid="738" duration="280" />
  </animation>
 </tile>
 <tile id="739">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="739" duration="280" />
   <frame tileid="740" duration="280" />
   <frame tileid="741" duration="280" />
   <frame tileid="742" duration="280" />
  </animation>
 </tile>
 <tile id="743">
  <animation>
   <frame tileid="743" duration="280" />
   <frame tileid="744" duration="280" />
   <frame tileid="745" duration="280" />
   <frame tileid="746" duration="280" />
  </animation>
 </tile>
 <tile id="748">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="748" duration="280" />
   <frame tileid="749" duration="280" />
   <frame tileid="750" duration="280" />
   <frame tileid="751" duration="280" />
  </animation>
 </tile>
 <tile id="752">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="752" duration="280" />
   <frame tileid="753" duration="280" />
   <frame tileid="754" duration="280" />
   <frame tileid="755" duration="280" />
  </animation>
 </tile>
 <tile id="758">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="758" duration="280" />
   <frame tileid="759" duration="280" />
   <frame tileid="760" duration="280" />
   <frame tileid="761" duration="280" />
  </animation>
 </tile>
 <tile id="762">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="762" duration="280" />
   <frame tileid="763" duration="280" />
   <frame tileid="764" duration="280" />
   <frame tileid="765" duration="280" />
  </animation>
 </tile>
 <tile id="766">
  <animation>
   <frame tileid="766" duration="280" />
   <frame tileid="767" duration="280" />
   <frame tileid="768" duration="280" />
   <frame tileid="769" duration="280" />
  </animation>
 </tile>
 <tile id="773">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="773" duration="280" />
   <frame tileid="774" duration="280" />
   <frame tileid="775" duration="280" />
   <frame tileid="776" duration="280" />
  </animation>
 </tile>
 <tile id="777">
  <animation>
   <frame tileid="777" duration="280" />
   <frame tileid="778" duration="280" />
   <frame tileid="779" duration="280" />
   <frame tileid="780" duration="280" />
  </animation>
 </tile>
 <tile id="781">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="781" duration="280" />
   <frame tileid="782" duration="280" />
   <frame tileid="783" duration="280" />
   <frame tileid="784" duration="280" />
  </animation>
 </tile>
 <tile id="786">
  <animation>
   <frame tileid="786" duration="280" />
   <frame tileid="787" duration="280" />
   <frame tileid="788" duration="280" />
   <frame tileid="789" duration="280" />
  </animation>
 </tile>
 <tile id="790">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="790" duration="280" />
   <frame tileid="791" duration="280" />
   <frame tileid="792" duration="280" />
   <frame tileid="793" duration="280" />
  </animation>
 </tile>
 <tile id="799">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="799" duration="280" />
   <frame tileid="800" duration="280" />
   <frame tileid="801" duration="280" />
   <frame tileid="802" duration="280" />
  </animation>
 </tile>
 <tile id="813">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="813" duration="280" />
   <frame tileid="814" duration="280" />
   <frame tileid="815" duration="280" />
   <frame tileid="816" duration="280" />
  </animation>
 </tile>
 <tile id="817">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="822">
  <animation>
   <frame tileid="822" duration="280" />
   <frame tileid="823" duration="280" />
   <frame tileid="824" duration="280" />
   <frame tileid="825" duration="280" />
  </animation>
 </tile>
 <tile id="826">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="826" duration="280" />
   <frame tileid="827" duration="280" />
   <frame tileid="828" duration="280" />
   <frame tileid="829" duration="280" />
  </animation>
 </tile>
 <tile id="830">
  <animation>
   <frame tileid="830" duration="280" />
   <frame tileid="831" duration="280" />
   <frame tileid="832" duration="280" />
   <frame tileid="833" duration="280" />
  </animation>
 </tile>
 <tile id="834">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="837">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="840">
  <animation>
   <frame tileid="840" duration="280" />
   <frame tileid="841" duration="280" />
   <frame tileid="842" duration="280" />
   <frame tileid="843" duration="280" />
  </animation>
 </tile>
 <tile id="852">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="854">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="855">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="856">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="857">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="858">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="858" duration="110" />
   <frame tileid="862" duration="110" />
   <frame tileid="863" duration="110" />
   <frame tileid="864" duration="110" />
  </animation>
 </tile>
 <tile id="859">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="859" duration="110" />
   <frame tileid="865" duration="110" />
   <frame tileid="866" duration="110" />
   <frame tileid="867" duration="110" />
  </animation>
 </tile>
 <tile id="860">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="860" duration="110" />
   <frame tileid="868" duration="110" />
   <frame tileid="869" duration="110" />
   <frame tileid="870" duration="110" />
  </animation>
 </tile>
 <tile id="861">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="861" duration="110" />
   <frame tileid="871" duration="110" />
   <frame tileid="872" duration="110" />
   <frame tileid="873" duration="110" />
  </animation>
 </tile>
 <tile id="886">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="887">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="888">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="889">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="890">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="890" duration="110" />
   <frame tileid="874" duration="110" />
   <frame tileid="875" duration="110" />
   <frame tileid="876" duration="110" />
  </animation>
 </tile>
 <tile id="891">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="891" duration="110" />
   <frame tileid="877" duration="110" />
   <frame tileid="878" duration="110" />
   <frame tileid="879" duration="110" />
  </animation>
 </tile>
 <tile id="892">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="892" duration="110" />
   <frame tileid="880" duration="110" />
   <frame tileid="881" duration="110" />
   <frame tileid="882" duration="110" />
  </animation>
 </tile>
 <tile id="893">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="893" duration="110" />
   <frame tileid="883" duration="110" />
   <frame tileid="884" duration="110" />
   <frame tileid="885" duration="110" />
  </animation>
 </tile>
 <tile id="918">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="920">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="921">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="922">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="922" duration="110" />
   <frame tileid="894" duration="110" />
   <frame tileid="895" duration="110" />
   <frame tileid="896" duration="110" />
  </animation>
 </tile>
 <tile id="923">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="923" duration="110" />
   <frame tileid="897" duration="110" />
   <frame tileid="898" duration="110" />
   <frame tileid="899" duration="110" />
  </animation>
 </tile>
 <tile id="924">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="924" duration="110" />
   <frame tileid="900" duration="110" />
   <frame tileid="901" duration="110" />
   <frame tileid="902" duration="110" />
  </animation>
 </tile>
 <tile id="925">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
  <animation>
   <frame tileid="925" duration="110" />
   <frame tileid="903" duration="110" />
   <frame tileid="904" duration="110" />
   <frame tileid="905" duration="110" />
  </animation>
 </tile>
 <tile id="926">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="927">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="928">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="929">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="930">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="931">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="950">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="951">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="952">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="953">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="954">
  <animation>
   <frame tileid="954" duration="110" />
   <frame tileid="906" duration="110" />
   <frame tileid="907" duration="110" />
   <frame tileid="908" duration="110" />
  </animation>
 </tile>
 <tile id="955">
  <animation>
   <frame tileid="955" duration="110" />
   <frame tileid="909" duration="110" />
   <frame tileid="910" duration="110" />
   <frame tileid="911" duration="110" />
  </animation>
 </tile>
 <tile id="956">
  <animation>
   <frame tileid="956" duration="110" />
   <frame tileid="912" duration="110" />
   <frame tileid="913" duration="110" />
   <frame tileid="914" duration="110" />
  </animation>
 </tile>
 <tile id="957">
  <animation>
   <frame tileid="957" duration="110" />
   <frame tileid="915" duration="110" />
   <frame tileid="916" duration="110" />
   <frame tileid="917" duration="110" />
  </animation>
 </tile>
 <tile id="958">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="959">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="960">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="961">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="962">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="963">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="979">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="980">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="981">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="982">
  <animation>
   <frame tileid="982" duration="400" />
   <frame tileid="983" duration="400" />
   <frame tileid="984" duration="400" />
   <frame tileid="985" duration="400" />
  </animation>
 </tile>
 <tile id="986">
  <animation>
   <frame tileid="986" duration="400" />
   <frame tileid="987" duration="400" />
   <frame tileid="988" duration="400" />
   <frame tileid="989" duration="400" />
  </animation>
 </tile>
 <tile id="990">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="991">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="992">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="993">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="994">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="995">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1011">
  <animation>
   <frame tileid="1011" duration="400" />
   <frame tileid="1012" duration="400" />
   <frame tileid="1013" duration="400" />
   <frame tileid="1014" duration="400" />
  </animation>
 </tile>
 <tile id="1015">
  <animation>
   <frame tileid="1015" duration="400" />
   <frame tileid="1016" duration="400" />
   <frame tileid="1017" duration="400" />
   <frame tileid="1018" duration="400" />
  </animation>
 </tile>
 <tile id="1022">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1027">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1029">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1032">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1035">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1038">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1041">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1044">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1045">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1046">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1047">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1048">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1049">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1050">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1051">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1052">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1058">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1060">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1062">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1063">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1068">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1071">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1072">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1073">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1076">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1077">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1078">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1079">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1080">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1081">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1082">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1083">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1084">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1085">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1086">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1087">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1088">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1089">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1094">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1094" duration="280" />
   <frame tileid="1095" duration="280" />
   <frame tileid="1096" duration="280" />
   <frame tileid="1097" duration="280" />
  </animation>
 </tile>
 <tile id="1098">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1098" duration="280" />
   <frame tileid="1099" duration="280" />
   <frame tileid="1100" duration="280" />
   <frame tileid="1101" duration="280" />
  </animation>
 </tile>
 <tile id="1102">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1102" duration="280" />
   <frame tileid="1103" duration="280" />
   <frame tileid="1104" duration="280" />
   <frame tileid="1105" duration="280" />
  </animation>
 </tile>
 <tile id="1107">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1107" duration="280" />
   <frame tileid="1108" duration="280" />
   <frame tileid="1109" duration="280" />
   <frame tileid="1110" duration="280" />
  </animation>
 </tile>
 <tile id="1111">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1111" duration="280" />
   <frame tileid="1112" duration="280" />
   <frame tileid="1113" duration="280" />
   <frame tileid="1114" duration="280" />
  </animation>
 </tile>
 <tile id="1115">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1115" duration="280" />
   <frame tileid="1116" duration="280" />
   <frame tileid="1117" duration="280" />
   <frame tileid="1118" duration="280" />
  </animation>
 </tile>
 <tile id="1119">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1119" duration="280" />
   <frame tileid="1120" duration="280" />
   <frame tileid="1121" duration="280" />
   <frame tileid="1122" duration="280" />
  </animation>
 </tile>
 <tile id="1123">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1123" duration="280" />
   <frame tileid="1124" duration="280" />
   <frame tileid="1125" duration="280" />
   <frame tileid="1126" duration="280" />
  </animation>
 </tile>
 <tile id="1127">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1127" duration="280" />
   <frame tileid="1128" duration="280" />
   <frame tileid="1129" duration="280" />
   <frame tileid="1130" duration="280" />
  </animation>
 </tile>
 <tile id="1131">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1131" duration="280" />
   <frame tileid="1132" duration="280" />
   <frame tileid="1133" duration="280" />
   <frame tileid="1134" duration="280" />
  </animation>
 </tile>
 <tile id="1135">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1135" duration="280" />
   <frame tileid="1136" duration="280" />
   <frame tileid="1137" duration="280" />
   <frame tileid="1138" duration="280" />
  </animation>
 </tile>
 <tile id="1139">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1139" duration="280" />
   <frame tileid="1140" duration="280" />
   <frame tileid="1141" duration="280" />
   <frame tileid="1142" duration="280" />
  </animation>
 </tile>
 <tile id="1143">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1143" duration="280" />
   <frame tileid="1144" duration="280" />
   <frame tileid="1145" duration="280" />
   <frame tileid="1146" duration="280" />
  </animation>
 </tile>
 <tile id="1147">
  <properties>
   <property name="solid" value="water" />
  </properties>
  <animation>
   <frame tileid="1147" duration="280" />
   <frame tileid="1148" duration="280" />
   <frame tileid="1149" duration="280" />
   <frame tileid="1150" duration="280" />
  </animation>
 </tile>
 <tile id="1153">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1154">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1155">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1159">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1160">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1163">
  <animation>
   <frame tileid="1163" duration="130" />
   <frame tileid="1166" duration="130" />
   <frame tileid="1167" duration="130" />
   <frame tileid="1168" duration="130" />
  </animation>
 </tile>
 <tile id="1164">
  <animation>
   <frame tileid="1164" duration="130" />
   <frame tileid="1169" duration="130" />
   <frame tileid="1170" duration="130" />
   <frame tileid="1171" duration="130" />
  </animation>
 </tile>
 <tile id="1165">
  <animation>
   <frame tileid="1165" duration="130" />
   <frame tileid="1172" duration="130" />
   <frame tileid="1173" duration="130" />
   <frame tileid="1174" duration="130" />
  </animation>
 </tile>
 <tile id="1188">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1189">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1190">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="1195">
  <animation>
   <frame tileid="1195" duration="130" />
   <frame tileid="1175" duration="130" />
   <frame tileid="1176" duration="130" />
   <frame tileid="1177" duration="130" />
  </animation>
 </tile>
 <tile id="1196">
  <animation>
   <frame tileid="1196" duration="130" />
   <frame tileid="1178" duration="130" />
   <frame tileid="1179" duration="130" />
   <frame tileid="1180" duration="130" />
  </animation>
 </tile>
 <tile id="1197">
  <animation>
   <frame tileid="1197" duration="130" />
   <frame tileid="1181" duration="130" />
   <frame tileid="1182" duration="130" />
   <frame tileid="1183" duration="130" />
  </animation>
 </tile>
 <tile id="1227">
  <animation>
   <frame tileid="1227" duration="130" />
   <frame tileid="1184" duration="130" />
   <frame tileid="1185" duration="130" />
   <frame tileid="1186" duration="130" />
  </animation>
 </tile>
 <tile id="1228">
  <animation>
   <frame tileid="1228" duration="130" />
   <frame tileid="1187" duration="130" />
   <frame tileid="1191" duration="130" />
   <frame tileid="1192" duration="130" />
  </animation>
 </tile>
 <tile id="1229">
  <animation>
   <frame tileid="1229" duration="130" />
   <frame tileid="1193" duration="130" />
   <frame tileid="1194" duration="130" />
   <frame tileid="1198" duration="130" />
  </animation>
 </tile>
</tileset>
