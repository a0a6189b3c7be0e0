/** The parts of hadoop-lab that must run inside Hadoop's JVMs. They build into hadoop-lab.jar. */
package hlab;
