---
hadoop_node_this: "{{ hadoop_node_plan.nodes[inventory_hostname] }}"
