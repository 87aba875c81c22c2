import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.avro.Protocol;
import org.apache.avro.Schema;
import org.apache.avro.idl.IdlFile;
import org.apache.avro.idl.IdlReader;

/** Reads a file of paths, one a line, and prints a line of JSON with what Avro makes of each. */
class AvroSchemas {
  static final ObjectMapper JSON = new ObjectMapper();

  static void read(Path file, ObjectNode result) throws Exception {
    Schema main = null;
    Iterable<Schema> types = java.util.List.of();
    if (file.toString().endsWith(".avdl")) {
      IdlFile idl = new IdlReader().parse(file);
      main = idl.getMainSchema();
      types = idl.getNamedSchemas().values();
    } else if (file.toString().endsWith(".avpr")) {
      types = Protocol.parse(file.toFile()).getTypes();
    } else {
      main = new Schema.Parser().parse(file.toFile());
    }
    if (main != null) {
      result.set("schema", JSON.readTree(main.toString()));
    }
    ObjectNode named = result.putObject("types");
    for (Schema type : types) {
      named.set(type.getFullName(), JSON.readTree(type.toString()));
    }
  }

  static Throwable root(Throwable error) {
    return error.getCause() == null ? error : root(error.getCause());
  }

  public static void main(String[] args) throws Exception {
    for (String path : Files.readAllLines(Path.of(args[0]))) {
      ObjectNode result = JSON.createObjectNode();
      try {
        read(Path.of(path), result);
      } catch (Exception refusal) {
        result.put("error", refusal + " at " + java.util.List.of(root(refusal).getStackTrace()).stream().limit(3).toList());
      }
      System.out.write(JSON.writeValueAsBytes(result));
      System.out.println();
    }
  }
}
