import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallback;

/**
 * Takes a token by its form, and checks no signature. The user is a JSON Web Token's subject, or
 * the access key in the signed request that MSK expects in eu-west-1.
 */
public class TokenCheck implements AuthenticateCallbackHandler {
    private static final Pattern SUBJECT = Pattern.compile("\"sub\": ?\"(\\w+)\"");
    private static final Pattern SIGNED_REQUEST = Pattern.compile(
        "^https://kafka\\.eu-west-1\\.amazonaws\\.com/\\?Action=kafka-cluster%3AConnect&.*"
            + "X-Amz-Credential=(\\w+)%2F\\d{8}%2Feu-west-1%2Fkafka-cluster%2F.*X-Amz-Signature=");

    private record Token(
        String value, String principalName, long lifetimeMs, Set<String> scope, Long startTimeMs)
        implements OAuthBearerToken {}

    @Override
    public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
        for (Callback callback : callbacks) {
            if (!(callback instanceof OAuthBearerValidatorCallback check)) {
                throw new UnsupportedCallbackException(callback);
            }
            String[] parts = check.tokenValue().split("\\.");
            Matcher user = parts.length > 1
                ? SUBJECT.matcher(decoded(parts[1]))
                : SIGNED_REQUEST.matcher(decoded(parts[0]));
            if (user.find()) {
                long expiryMs = System.currentTimeMillis() + 900_000;
                check.token(new Token(check.tokenValue(), user.group(1), expiryMs, Set.of(), 0L));
            } else {
                check.error("invalid_token", null, null);
            }
        }
    }

    private static String decoded(String text) {
        return new String(Base64.getUrlDecoder().decode(text));
    }

    @Override
    public void configure(Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> logins) {}

    @Override
    public void close() {}
}
