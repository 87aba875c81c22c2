import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.HexFormat;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** Encrypts lines of "radix,key,tweak,numerals" in hex. Above radix 256 a numeral is two bytes. */
public final class BouncyFf1 {
  public static void main(String[] args) {
    HexFormat hex = HexFormat.of();
    for (String line : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      String[] cells = line.split(",");
      var key = new KeyParameter(hex.parseHex(cells[1]));
      var engine = new FPEFF1Engine();
      engine.init(true, new FPEParameters(key, Integer.parseInt(cells[0]), hex.parseHex(cells[2])));
      byte[] numerals = hex.parseHex(cells[3]);
      engine.processBlock(numerals, 0, numerals.length, numerals, 0);
      System.out.println(hex.formatHex(numerals));
    }
  }
}
