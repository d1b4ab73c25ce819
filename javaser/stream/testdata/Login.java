import java.io.ObjectOutputStream;
import java.nio.file.*;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.web.authentication.WebAuthenticationDetails;

/**
 * Writes what a password login stores. In this directory, with Spring Security 6.5 (core and web),
 * spring-core, spring-jcl and the servlet API on the class path, run: java Login.java
 */
public class Login {
    public static void main(String[] args) throws Exception {
        var user = User.withUsername("alice").password("secret").roles("USER", "ADMIN").build();
        var token = UsernamePasswordAuthenticationToken.authenticated(user, null, user.getAuthorities());
        token.setDetails(new WebAuthenticationDetails("127.0.0.1", "00000000-0000-4000-8000-000000000000"));
        token.eraseCredentials();
        try (var out = new ObjectOutputStream(Files.newOutputStream(Path.of("login.ser")))) {
            out.writeObject(new SecurityContextImpl(token));
        }
    }
}
