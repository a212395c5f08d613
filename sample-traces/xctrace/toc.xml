<?xml version="1.0"?>
<trace-toc><run number="1"><info><target>
<process type="attached" name="server" pid="4242"/>
<environment><item key="API_TOKEN" value="must-not-be-stored"/></environment>
</target><summary><duration>12.5</duration></summary></info>
<processes><process name="Bystander" pid="476" path="/Applications/Bystander"/></processes>
<data><table schema="kdebug"/><table schema="metal-gpu-intervals"/></data></run></trace-toc>
