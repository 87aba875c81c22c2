import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;

/**
 * Avro's side of compare.py, with the arguments and answers of compare_pairs.cc. Only this thread's
 * CPU time counts, so the compiler's and the collector's threads come free.
 */
class AvroPairs {
  static volatile String sink;

  static boolean reads(Schema reader, Schema writer) {
    return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer).getType()
        == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
  }

  static String parseAndCompare(String oldText, String newText) {
    Schema before = new Schema.Parser().parse(oldText);
    Schema after = new Schema.Parser().parse(newText);
    boolean forward = reads(before, after);
    if (reads(after, before)) return forward ? "FULLY_COMPATIBLE" : "BACKWARD_COMPATIBLE";
    return forward ? "FORWARD_COMPATIBLE" : "INCOMPATIBLE";
  }

  static double cpuSeconds() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
  }

  public static void main(String[] args) throws Exception {
    List<String> texts = new ArrayList<>();
    for (String file : args) texts.add(Files.readString(Path.of(file)));
    for (int i = 0; i < texts.size(); i += 2) {
      System.out.print(parseAndCompare(texts.get(i), texts.get(i + 1)) + " ");
    }
    System.out.println();
    for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
      double seconds = Double.parseDouble(input.nextLine());
      double start = cpuSeconds();
      long pairs = 0;
      while (cpuSeconds() - start < seconds) {
        for (int i = 0; i < texts.size(); i += 2, pairs++) {
          sink = parseAndCompare(texts.get(i), texts.get(i + 1));
        }
      }
      System.out.println(pairs / (cpuSeconds() - start));
    }
  }
}
