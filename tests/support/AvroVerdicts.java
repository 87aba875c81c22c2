import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;

/** Reads a file of schemas, one a line, and prints Avro's verdict on each old and new pair. */
class AvroVerdicts {
  static boolean reads(Schema reader, Schema writer) {
    return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer).getType()
        == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
  }

  public static void main(String[] args) throws Exception {
    List<String> lines = Files.readAllLines(Path.of(args[0]));
    for (int i = 0; i < lines.size(); i += 2) {
      Schema before = new Schema.Parser().parse(lines.get(i));
      Schema after = new Schema.Parser().parse(lines.get(i + 1));
      boolean forward = reads(before, after);
      if (reads(after, before)) {
        System.out.println(forward ? "FULLY_COMPATIBLE" : "BACKWARD_COMPATIBLE");
      } else {
        System.out.println(forward ? "FORWARD_COMPATIBLE" : "INCOMPATIBLE");
      }
    }
  }
}
