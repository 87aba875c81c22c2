import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.DecoderFactory;

/**
 * Each line is a writer's schema, a reader's, and a record in hex. Prints the scalars that the
 * reader finds in it, with logical types applied, or null if it refuses the record. It
 * prints false if Avro cannot build a decoder, as for some records that must contain themselves.
 */
class AvroReadings {
  static void collect(Object value, List<String> scalars) {
    if (value instanceof IndexedRecord record) {
      record.getSchema().getFields().forEach(field -> collect(record.get(field.pos()), scalars));
    } else if (value instanceof Map<?, ?> map) {
      collect(map.values(), scalars);
    } else if (value instanceof Collection<?> items) {
      items.forEach(item -> collect(item, scalars));
    } else {
      scalars.add(String.valueOf(value));
    }
  }

  public static void main(String[] args) throws Exception {
    GenericData data = new GenericData().setFastReaderEnabled(false);
    data.addLogicalTypeConversion(new Conversions.DecimalConversion());
    data.addLogicalTypeConversion(new Conversions.BigDecimalConversion());
    data.addLogicalTypeConversion(new Conversions.UUIDConversion());
    data.addLogicalTypeConversion(new TimeConversions.DateConversion());
    data.addLogicalTypeConversion(new TimeConversions.TimeMicrosConversion());
    data.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
    data.addLogicalTypeConversion(new TimeConversions.TimestampMicrosConversion());
    data.addLogicalTypeConversion(new TimeConversions.LocalTimestampMicrosConversion());
    ObjectMapper json = new ObjectMapper();
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      JsonNode job = json.readTree(line);
      Schema writer = new Schema.Parser().parse(job.get(0).toString());
      Schema reader = new Schema.Parser().parse(job.get(1).toString());
      byte[] bytes = HexFormat.of().parseHex(job.get(2).asText());
      List<String> scalars = new ArrayList<>();
      try {
        var decoder = DecoderFactory.get().binaryDecoder(bytes, null);
        collect(new GenericDatumReader<>(writer, reader, data).read(null, decoder), scalars);
      } catch (RuntimeException refusal) {
        scalars = null;
      } catch (StackOverflowError endless) {
        System.out.println("false");
        continue;
      }
      System.out.println(json.writeValueAsString(scalars));
    }
  }
}
