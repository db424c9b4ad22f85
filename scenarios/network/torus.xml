<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 64 hosts on an 8 by 8 torus, with dimension-order routing. -->
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="torus" prefix="n" suffix="" radical="0-63" speed="1Gf" bw="10Gbps" lat="200ns"
             topology="TORUS" topo_parameters="8,8"/>
  </zone>
</platform>
