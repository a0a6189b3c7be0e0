"""The Docker form: what this machine does to its containers, and what runs inside them."""

HOME = "/opt/lab/home"  # every container's HLAB_HOME, as docker/Dockerfile has it
MASTER, CLIENT, GATEWAY = "master", "client", "gateway"
SECOND_MASTER = "master2"  # under high availability
IDLE = "idle"  # the role of a container whose settings and daemons hlab looks after
