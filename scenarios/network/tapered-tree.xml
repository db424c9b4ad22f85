<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 64 hosts. Each of 8 leaf switches has 8 hosts below it and 2 links up, so the tree tapers 4 to 1. -->
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="tree" prefix="n" suffix="" radical="0-63" speed="1Gf" bw="10Gbps" lat="1us"
             topology="FAT_TREE" topo_parameters="2;8,8;1,2;1,1"/>
  </zone>
</platform>
