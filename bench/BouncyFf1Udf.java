import java.util.HexFormat;
import org.apache.spark.sql.api.java.UDF1;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** FF1 over a value's digits, as a team would write it for itself. */
public class BouncyFf1Udf implements UDF1<String, String> {
  private static final ThreadLocal<FPEFF1Engine> ENGINE = ThreadLocal.withInitial(() -> {
    FPEFF1Engine engine = new FPEFF1Engine();
    byte[] key = HexFormat.of().parseHex(System.getenv("WEIR_SECRET_KEY_PII"));
    engine.init(true, new FPEParameters(new KeyParameter(key), 10, new byte[0]));
    return engine;
  });

  @Override
  public String call(String value) {
    if (value == null) return null;
    char[] text = value.toCharArray();
    byte[] digits = new byte[text.length];
    int count = 0;
    for (char c : text) {
      if (Character.isDigit(c)) digits[count++] = (byte) (c - '0');
    }
    byte[] token = new byte[count];
    ENGINE.get().processBlock(digits, 0, count, token, 0);
    for (int i = 0, next = 0; i < text.length; i++) {
      if (Character.isDigit(text[i])) text[i] = (char) ('0' + token[next++]);
    }
    return new String(text);
  }
}
