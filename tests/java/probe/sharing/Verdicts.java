package hlab.master;

/** Prints what the master's check says of each class, as if its job were in the working folder. */
public class Verdicts {
  public static void main(String[] names) throws Exception {
    JobClasses classes = new JobClasses();
    for (String name : names) {
      System.out.println(new CodeCheck(classes).obstacle(name));
    }
  }
}
