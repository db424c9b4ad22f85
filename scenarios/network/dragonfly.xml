<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 64 hosts: 4 groups of 2 chassis, with 4 routers in a chassis and 2 hosts on a router. -->
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="fly" prefix="n" suffix="" radical="0-63" speed="1Gf" bw="10Gbps" lat="500ns"
             topology="DRAGONFLY" topo_parameters="4,2;2,1;4,1;2"/>
  </zone>
</platform>
