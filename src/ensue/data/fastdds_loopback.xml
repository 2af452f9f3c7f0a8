<?xml version="1.0" encoding="UTF-8"?>
<!-- For simulation on one host only. Nothing leaves the loopback interface, and shared memory is
     large enough for camera frames, most of which the default transport drops. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>20000000</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>loopback</transport_id>
      <type>UDPv4</type>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
      </interfaceWhiteList>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="simulation" is_default_profile="true">
    <rtps>
      <!-- A node that is killed half discovered hides its successor's servers until its lease runs
           out. The usual 20 s are more than the planner's patience, at a simulation's pace. -->
      <builtin>
        <discovery_config>
          <leaseDuration><sec>7</sec></leaseDuration>
          <leaseAnnouncement><sec>1</sec></leaseAnnouncement>
        </discovery_config>
      </builtin>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>large_shared_memory</transport_id>
        <transport_id>loopback</transport_id>
      </userTransports>
    </rtps>
  </participant>
</profiles>
