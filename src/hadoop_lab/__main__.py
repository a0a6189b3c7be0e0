from hadoop_lab.cli import main

main()
