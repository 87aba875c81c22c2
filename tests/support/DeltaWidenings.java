import io.delta.kernel.internal.types.TypeWideningChecker;
import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import java.nio.file.Files;
import java.nio.file.Path;

/** Each line is two type names. Prints whether Delta's kernel lets the first become the second. */
class DeltaWidenings {
  static DataType parse(String name) {
    if (!name.startsWith("decimal")) return BasePrimitiveType.createPrimitive(name);
    String[] words = name.split("[(,)]");
    return new DecimalType(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
  }

  public static void main(String[] args) throws Exception {
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      String[] names = line.split(" ");
      System.out.println(TypeWideningChecker.isWideningSupported(parse(names[0]), parse(names[1])));
    }
  }
}
