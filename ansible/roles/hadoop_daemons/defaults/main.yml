---
hadoop_daemons_state: started
